"""Rows that can be shown whatever was done to their dates.

A database driver gives up on a whole result over one date such as `infinity`, and the damaged row
is the very one that an auditor has come to see. So dates are fetched as text, and parsed here.
"""

from collections.abc import Iterator
from datetime import MAXYEAR, MINYEAR, UTC, datetime
from typing import Any, TypeVar

from django.db.models import DateTimeField, Model, QuerySet, TextField
from django.db.models.functions import Cast
from django.db.models.query import ModelIterable

M = TypeVar("M", bound=Model)

DAMAGE = (ValueError, TypeError, AttributeError, LookupError, ArithmeticError)
"""What working with a row that was tampered with can raise."""


class UnreadableTime(str):
    """The stored text, in the place of a moment."""


def despite_damage(rows: QuerySet[M]) -> QuerySet[M]:
    names = _time_fields(rows.model)
    rows = rows.defer(*names).annotate(**{f"{n}_text": Cast(n, TextField()) for n in names})
    rows._iterable_class = _ParsingTimes
    return rows


class _ParsingTimes(ModelIterable[Any]):
    def __iter__(self) -> Iterator[Any]:
        names = _time_fields(self.queryset.model)
        for row in super().__iter__():
            for name in names:
                text = getattr(row, f"{name}_text")
                setattr(row, name, None if text is None else _parse(text))
            yield row


def _time_fields(model: type[Model]) -> list[str]:
    return [each.name for each in model._meta.concrete_fields if isinstance(each, DateTimeField)]


def _parse(text: str) -> datetime | UnreadableTime:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return UnreadableTime(text)
    if not MINYEAR < moment.year < MAXYEAR:  # Else some zone cannot show it.
        return UnreadableTime(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
