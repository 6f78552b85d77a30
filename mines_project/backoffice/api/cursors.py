"""Pages of a `Selection` that can be followed in both directions."""

from dataclasses import replace
from typing import Any, NamedTuple

from django.core.signing import BadSignature
from rest_framework.exceptions import ValidationError

from mines_project.lib.paging import Place, Selection

_MARKS = {"o": (False, False), "O": (False, True), "n": (True, False), "N": (True, True)}


class Cursor(NamedTuple):
    place: Place
    towards_newer: bool = False
    inclusive: bool = False

    @classmethod
    def read(cls, selection: Selection, text: str) -> "Cursor":
        try:
            return cls(selection.read_place(text[1:]), *_MARKS[text[0]])
        except (BadSignature, KeyError):
            advice = "Use the `next` or `previous` address of a page, unchanged."
            raise ValidationError({"cursor": [advice]}) from None

    def write(self, selection: Selection) -> str:
        mark = next(mark for mark, meaning in _MARKS.items() if meaning == self[1:])
        return mark + selection.write_place(self.place)


class CursorPage(NamedTuple):
    rows: list[Any]  # Newest first.
    older: Cursor | None
    newer: Cursor | None


def page_at(selection: Selection, cursor: Cursor | None, size: int) -> CursorPage:
    if cursor is None:
        page = selection.page(size)
        return CursorPage(page.rows, None if page.next is None else Cursor(page.next), None)
    place, towards_newer, inclusive = cursor
    page = replace(selection, ascending=towards_newer).page(size, after=place, inclusive=inclusive)
    onwards = None if page.next is None else Cursor(page.next, towards_newer)
    back = Cursor(place, not towards_newer, not inclusive)
    if towards_newer:
        return CursorPage(page.rows[::-1], back, onwards)
    return CursorPage(page.rows, onwards, back)
