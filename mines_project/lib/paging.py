"""Pages of any table at a bounded cost: nothing is counted, and nothing is skipped over."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from django import forms
from django.core import signing
from django.db.models import Case, Q, QuerySet, When

WINDOW = 5000
"""The most rows that one page looks through for a condition that no index serves."""

_EXPORT_PAGE = 250

Place = Sequence[Any]
"""A row's values for the key."""


class Page(NamedTuple):
    rows: list[Any]
    next: Place | None
    window_ran_out: bool = False


@dataclass(frozen=True)
class Selection:
    """Rows that an index delivers in order of `key`, and a filter that no index serves.

    A key is one unique field, or one field and a second to break its ties.
    """

    rows: QuerySet[Any]
    key: tuple[str, ...] = ("pk",)
    unindexed_filter: Q = field(default_factory=Q)
    least: Any = None
    most: Any = None
    ascending: bool = False

    def filtered(self, *conditions: Q, **lookups: object) -> "Selection":
        return replace(self, rows=self.rows.filter(*conditions, **lookups))

    def filtered_unindexed(self, *conditions: Q, **lookups: object) -> "Selection":
        return replace(self, unindexed_filter=self.unindexed_filter & Q(*conditions, **lookups))

    def between(self, least: Any, most: Any) -> "Selection":
        """Bound the key's first field. Both ends are included, and None leaves one open."""
        floors = [each for each in (self.least, least) if each is not None]
        ceilings = [each for each in (self.most, most) if each is not None]
        return replace(self, least=max(floors, default=None), most=min(ceilings, default=None))

    def page(self, size: int, *, after: Place | None = None, inclusive: bool = False) -> Page:
        """The rows beyond `after`, and with `inclusive` the row at that place too."""
        # SQLite seeks by one bound at each end, so each query is given only the tightest.
        floor = Q() if self.least is None else Q((f"{self.key[0]}__gte", self.least))
        ceiling = Q() if self.most is None else Q((f"{self.key[0]}__lte", self.most))
        start, end = (floor, ceiling) if self.ascending else (ceiling, floor)
        onwards, back, sign = ("gt", "lt", "") if self.ascending else ("lt", "gt", "-")
        rows = self.rows.order_by(*(sign + name for name in self.key))
        if after is None:
            rows = rows.filter(start)
        else:
            rows = rows.filter(self._beyond(after, onwards, inclusive=inclusive), _unindexed(start))
        edge = None
        if self.unindexed_filter:
            edge = next(iter(rows.filter(end).values_list(*self.key)[WINDOW - 1 : WINDOW]), None)
        if edge is not None:
            end = self._beyond(edge, back, inclusive=True)
        found = list(rows.filter(end, _unindexed(self.unindexed_filter))[: size + 1])
        if len(found) > size:
            return Page(found[:size], [getattr(found[size - 1], name) for name in self.key])
        return Page(found, edge, window_ran_out=edge is not None)

    def everything(self) -> Iterator[Any]:
        """Each page is a query of its own, so a slow reader holds no transaction or cursor."""
        page = self.page(_EXPORT_PAGE)
        yield from page.rows
        while page.next is not None:
            page = self.page(_EXPORT_PAGE, after=page.next)
            yield from page.rows

    def write_place(self, place: Place) -> str:
        return self._signer().sign_object([str(value) for value in place])

    def read_place(self, text: str) -> Place:
        """Raises BadSignature, so that only values of the right types reach a query."""
        place: Place = self._signer().unsign_object(text)
        return place

    def _signer(self) -> signing.Signer:
        return signing.Signer(salt=f"{self.rows.model._meta.label} {self.key}")

    def _beyond(self, place: Place, side: str, *, inclusive: bool) -> Q:
        last = Q((f"{self.key[-1]}__{side}{'e' if inclusive else ''}", place[-1]))
        if len(self.key) == 1:
            return last
        # Spelt so that the first field alone gives the index its range.
        first = f"{self.key[0]}__{side}"
        return Q((f"{first}e", place[0])) & (Q((first, place[0])) | last)


def _unindexed(condition: Q) -> Q:
    """Hidden from the planner, which might else leave the key's index for a longer scan."""
    return Q(Case(When(condition, then=True), default=False)) if condition else Q()


class Sequenced(Protocol):
    @property
    def sequence(self) -> int: ...


Row = TypeVar("Row", bound=Sequenced)


class PageForm(forms.Form):
    before = forms.IntegerField(required=False, min_value=1)
    after = forms.IntegerField(required=False, min_value=0)


@dataclass(frozen=True)
class SequencePage(Generic[Row]):
    rows: list[Row]  # Newest first.
    newer: int | None  # The `after` of the page above.
    older: int | None  # The `before` of the page below.
    stopped_short: bool  # It had looked through WINDOW rows before it was full.


def page_of(
    rows: "QuerySet[Any, Row]",
    *,
    head: int,
    size: int,
    before: int | None = None,
    after: int | None = None,
    unindexed_filter: Q | None = None,
) -> SequencePage[Row]:
    """By `sequence`: the rows just above `after`, or else just below `before` or the head."""
    selection = Selection(rows, ("sequence",), unindexed_filter or Q())
    if after is not None and after < head:
        page = replace(selection, ascending=True).between(after + 1, head).page(size)
        newer, older = page.next[0] if page.next else None, after + 1 if after else None
        return SequencePage(page.rows[::-1], newer, older, page.window_ran_out)
    top = min(head, before - 1) if before else head
    page = selection.between(None, top).page(size)
    newer, older = top if top < head else None, page.next[0] if page.next else None
    return SequencePage(page.rows, newer, older, page.window_ran_out)
