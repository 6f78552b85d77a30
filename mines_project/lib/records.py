"""Reads rows as records, in the spelling that is hashed, whatever has been done to them.

The database spells ids, hashes and times as text. That is several times faster than building
objects to print them again, and no damaged value can make a whole page unreadable.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from inspect import signature
from itertools import starmap
from typing import Any, Generic, TypeVar

import msgspec
from django.db import connection, models
from django.db.models import Func, QuerySet

from mines_project.lib.mismatches import Mismatch

KEYS_PER_PAGE = 500  # A download that nobody reads holds a page in memory.

_LARGEST_KEY = 2**63 - 1

RecordT = TypeVar("RecordT", bound=msgspec.Struct)
OnDamage = Callable[[Any, Mismatch], None]
"""Is given a record in which a stand-in replaced a value of the wrong type."""

_fields = cache(msgspec.structs.fields)
_AS_TEXT = {
    "postgresql": {
        "UUIDField": "{0}::text",
        "BinaryField": "encode({0}, 'hex')",
        "DateTimeField": """to_char({0} AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"')""",
    },
    "sqlite": {
        "UUIDField": """substr({0}, 1, 8) || '-' || substr({0}, 9, 4) || '-' || substr({0}, 13, 4)
            || '-' || substr({0}, 17, 4) || '-' || substr({0}, 21)""",
        "BinaryField": """CASE typeof({0}) WHEN 'blob' THEN lower(hex({0}))
            WHEN 'null' THEN NULL ELSE 'stored as ' || typeof({0}) END""",
        "DateTimeField": """replace({0}, ' ', 'T')
            || CASE length({0}) WHEN 19 THEN '.000000Z' ELSE 'Z' END""",
    },
}


class AsText(Func):
    """A column of ids, hashes or times, as text."""

    output_field = models.TextField()

    def as_sql(self, compiler: Any, connection: Any, *args: Any, **kwargs: Any) -> Any:
        (column,) = self.get_source_expressions()
        template = _AS_TEXT[connection.vendor][column.output_field.get_internal_type()]
        return template.format(compiler.compile(column)[0]), []


def columns_of(model: type[models.Model], names: Iterable[str]) -> list[Any]:
    """For `values_list`: each named column, spelled as text if it is not text or a number."""
    kinds = {field.name: field.get_internal_type() for field in model._meta.concrete_fields}
    return [AsText(name) if kinds.get(name) in _AS_TEXT["sqlite"] else name for name in names]


def read_records(
    record_type: type[RecordT], rows: list[Any], on_damage: OnDamage | None = None
) -> list[RecordT]:
    """Each row lists the values of the record's fields, in order."""
    try:
        msgspec.convert(rows, _page_type(record_type))
    except msgspec.ValidationError:
        return [_salvage(record_type, row, on_damage) for row in rows]
    return list(starmap(record_type, rows))


class Compiled:
    """A query that is run for every wallet, and costs far more to compile than to run.

    `build` makes it once, filtering on each of its arguments in turn and on nothing else.
    """

    def __init__(self, build: Callable[..., QuerySet[Any, Any]]) -> None:
        self._build = build

    def __call__(self, *arguments: float) -> list[Any]:
        with connection.cursor() as cursor:
            cursor.execute(self._sql, arguments)
            return list(cursor.fetchall())

    @cached_property
    def _sql(self) -> str:
        markers = tuple(range(1, len(signature(self._build).parameters) + 1))
        sql, parameters = self._build(*markers).query.sql_with_params()
        assert tuple(parameters) == markers
        return sql


class Pages(Generic[RecordT]):
    """One wallet's rows, by key. Rows that never change need no transaction around their pages.

    A page is a range of keys and not a number of rows. So it costs the same under any query
    plan, and a repeated key cannot hide at its edge. Nor can a key below 1.
    """

    def __init__(self, record_type: type[RecordT], rows: QuerySet[Any, Any], *, key: str) -> None:
        self._record_type, self._rows, self._key = record_type, rows.order_by(key), key
        self._page = Compiled(self._between)

    def read(
        self,
        wallet_id: int,
        *,
        after: int = 0,
        up_to: int | None = None,
        on_damage: OnDamage | None = None,
    ) -> Iterator[RecordT]:
        last = _LARGEST_KEY if up_to is None else up_to
        while True:
            end = min(after + KEYS_PER_PAGE, last)
            page = self._page(wallet_id, after or -math.inf, end)
            yield from read_records(self._record_type, page, on_damage)
            if end >= last:
                return
            after = end
            if not page:
                keys = self._between(wallet_id, end, last).values_list(self._key, flat=True)
                if (following := keys.first()) is None:
                    return
                after = math.ceil(following) - 1

    def _between(self, wallet_id: int, after: int, up_to: int) -> QuerySet[Any, Any]:
        rows = self._rows.filter(wallet_id=wallet_id).filter(**{f"{self._key}__gt": after})
        return rows.filter(**{f"{self._key}__lte": up_to})


@cache
def _page_type(record_type: type[msgspec.Struct]) -> Any:
    types = tuple(field.type for field in _fields(record_type))
    return list[tuple[types]]  # type: ignore[valid-type]


def _salvage(record_type: type[RecordT], row: Sequence[Any], on_damage: OnDamage | None) -> RecordT:
    values, damage = [], []
    for field, value in zip(_fields(record_type), row, strict=True):
        if isinstance(value, field.type):
            values.append(value)
            continue
        is_number = isinstance(0, field.type)
        values.append(-1 if is_number else "unreadable")
        # A blob may be anything, a seed included.
        found = "a blob" if isinstance(value, bytes) else value
        expected = "a whole number" if is_number else "text"
        damage.append(Mismatch(f"stored {field.name}", expected, found))
    record = record_type(*values)
    if on_damage:
        for mismatch in damage:
            on_damage(record, mismatch)
    return record
