"""Reads the staff log as it is hashed, whatever has been done to it."""

from collections.abc import Iterator

from django.db.models import QuerySet

from mines_project.lib.records import KEYS_PER_PAGE, OnDamage, columns_of, read_records
from mines_project.stafflog.chain import BEFORE_FIRST_ACT, ActRecord
from mines_project.stafflog.models import LogHead, StaffAct


def log_head() -> tuple[int, str]:
    """The last act's number and hash, by the head row's own word."""
    act, hash = LogHead.objects.values_list("act", "hash").first() or (0, BEFORE_FIRST_ACT)
    return act if isinstance(act, int) else -1, str(hash)


def read_acts(acts: QuerySet[StaffAct], on_damage: OnDamage | None = None) -> Iterator[ActRecord]:
    """Oldest first, a page at a time."""
    rows = acts.order_by("pk").values_list(*columns_of(StaffAct, ActRecord.__struct_fields__))
    page = list(rows[:KEYS_PER_PAGE])
    while page:
        yield from read_records(ActRecord, page, on_damage)
        last = page[-1][0]
        page = list(rows.filter(pk__gt=last)[:KEYS_PER_PAGE]) if isinstance(last, int) else []
