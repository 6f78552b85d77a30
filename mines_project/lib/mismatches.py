"""What a check expected, beside what it found."""

from typing import NamedTuple

from mines_project.lib.text import shown


class Mismatch(NamedTuple):
    what: str
    expected: object
    found: object

    def __str__(self) -> str:
        return f"{self.what}: expected {shown(self.expected)}, found {shown(self.found)}"


def differing(*compared: tuple[str, object, object]) -> list[Mismatch]:
    """Of these triples of what, expected and found, the ones that do not agree."""
    return [Mismatch(*item) for item in compared if item[1] != item[2]]
