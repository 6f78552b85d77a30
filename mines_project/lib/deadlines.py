"""How long each wait of a request may last, and when the current request's time is up."""

import time
from contextvars import ContextVar

from django.db import OperationalError

# From the last byte of a request to the first of its reply, which is promised within 10 s.
REQUEST_SECONDS: float = 9
# For a request's head, and again for its body.
ARRIVAL_SECONDS: float = 20
UNREAD_SECONDS: float = 60
# For the server to make the next part of a download.
CHUNK_SECONDS: float = 60
LOCK_SECONDS: float = 3
STATEMENT_SECONDS: float = 8
# After these, PostgreSQL frees the locks of a worker that has stopped in a transaction.
IDLE_TRANSACTION_SECONDS: float = 15
# After a missed deadline, the database is given this much longer before its connection is cut.
OVERRUN_SECONDS: float = 20
# A worker that shows no sign of life for this long is replaced.
SILENCE_SECONDS: float = 7

# By `time.monotonic`. Commands and jobs have none.
current: ContextVar[float | None] = ContextVar("deadline", default=None)


def seconds_left() -> float | None:
    deadline = current.get()
    return None if deadline is None else max(0, deadline - time.monotonic())


def require_time_left() -> None:
    if seconds_left() == 0:
        raise OperationalError("The request's deadline passed while it waited for a lock.")
