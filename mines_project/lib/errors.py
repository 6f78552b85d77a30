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
    if "server requested a cleartext password" in cause:
        return (
            "The database asks for its password unhashed. Add ?sslmode=verify-full to "
            "DATABASE_URL, or ?sslmode=prefer to send it without checking the server."
        )
    if cause.startswith(("connection ", "failed to resolve", "invalid connection option")):
        return f"The database cannot be used: {cause.removesuffix('.')}. Check DATABASE_URL."
    return f"The database cannot be used: {cause}"
