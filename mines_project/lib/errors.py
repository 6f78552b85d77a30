from typing import ClassVar

from django.db import DatabaseError


class Refusal(Exception):
    """The rules forbid a request. Nothing has changed, and the message says what to do."""

    code: ClassVar[str]

    def __init__(self, message: str, **facts: str) -> None:
        super().__init__(message)
        self.facts = facts


def one_line(error: Exception) -> str:
    cause = str(error).strip().partition("\n")[0]
    if not isinstance(error, DatabaseError):
        return cause
    if cause.startswith(("no such table", "no such column", "relation ", "column ")):
        return f"The database is not set up ({cause}). Run `mines prepare`."
    return f"The database cannot be used: {cause}"
