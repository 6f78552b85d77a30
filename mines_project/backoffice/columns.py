"""How a value looks in a table or a list of facts."""

from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple
from urllib.parse import urlencode
from uuid import UUID

from django.db.models import OuterRef, Subquery
from django.urls import reverse
from django.utils.html import format_html

from mines_project.accounts.models import User
from mines_project.lib.text import timestamp
from wallets.templatetags.coins import signed, tone

NOTHING = "–"


class Column(NamedTuple):
    heading: str
    show: Callable[[Any], object]
    style: str = ""

    def of(self, row: object) -> object:
        try:
            value = self.show(row)
        except (ValueError, TypeError, ArithmeticError):
            # A row that was tampered with is the very one that an auditor has come to see.
            return badge("unreadable", "loss")
        if isinstance(value, datetime):
            shown = f"{value.astimezone(UTC):%Y-%m-%d %H:%M:%S}"
            return format_html('<time datetime="{}">{}</time>', timestamp(value), shown)
        if isinstance(value, int):
            return f"{value:,}".replace("-", "−")
        return NOTHING if value in (None, "") else value


class Table(NamedTuple):
    columns: Sequence[Column]
    rows: list[list[tuple[object, str]]]

    @classmethod
    def of(cls, columns: Sequence[Column], rows: Iterable[object]) -> "Table":
        return cls(columns, [[(each.of(row), each.style) for each in columns] for row in rows])


def facts_of(columns: Iterable[Column], row: object) -> list[tuple[str, object]]:
    return [(column.heading, column.of(row)) for column in columns]


def number(heading: str, show: Callable[[Any], object]) -> Column:
    return Column(heading, show, "number")


def page_url(model: str, pk: object) -> str:
    return reverse(f"admin:{model}_change", args=[pk])


def list_url(model: str, **filters: object) -> str:
    return f"{reverse(f'admin:{model}_changelist')}?{urlencode(filters)}"


def link(url: str, text: object) -> str:
    return format_html('<a href="{}">{}</a>', url, text)


def code(value: object) -> str | None:
    text = value.hex() if isinstance(value, bytes) else value
    return None if text is None else format_html("<code>{}</code>", text)


def short(value: bytes | str | UUID) -> str:
    text = value.hex() if isinstance(value, bytes) else str(value)
    return format_html('<code title="{}">{}</code>', text, text[:8])


def badge(text: str, style: str = "") -> str:
    return format_html('<span class="badge {}">{}</span>', style, text.capitalize())


def net(coins: int) -> str:
    return format_html('<span class="{}">{}</span>', tone(coins), signed(coins))


def round_link(round_id: UUID | None) -> str | None:
    return link(page_url("rounds_round", round_id), short(round_id)) if round_id else None


def name_of(user_id: str, column: str = "username") -> Subquery:
    """Not a join: it runs only for the rows shown, and a row whose owner is gone still shows."""
    return Subquery(User.objects.filter(pk=OuterRef(user_id)).values(column))


def _player_link(row: Any) -> str | None:
    if row.wallet_id is None:
        return None
    name = row.player or f"Missing wallet {row.wallet_id}"
    return link(page_url("wallets_wallet", row.wallet_id), name)


PLAYER = Column("Player", _player_link, "name")
"""For rows annotated with `player=name_of("wallet_id")`."""
