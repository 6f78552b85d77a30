"""Django's SQLite backend, with a queue for writers.

SQLite's busy handler sleeps and tries again, so under load a writer can lose every time.
Here each transaction first waits on a file lock, which the kernel hands on as it is released.
"""

import fcntl
import os
import sqlite3
from functools import partial
from io import FileIO
from pathlib import Path
from typing import Any

from django.db.backends.sqlite3 import base

from mines_project.lib import datafolder


class DatabaseWrapper(base.DatabaseWrapper):
    _queue: FileIO | None = None

    def get_new_connection(self, conn_params: dict[str, Any]) -> sqlite3.Connection:
        path = Path(conn_params["database"])
        with datafolder.writing_in(path.parent):
            # Closing any descriptor of a database in use would drop SQLite's own locks on it.
            with datafolder.exclusive(path.with_suffix(".open")):
                if not path.exists():
                    os.close(datafolder.open_private(path))
                connection: sqlite3.Connection = super().get_new_connection(conn_params)
            self._queue = FileIO(datafolder.open_private(path.with_suffix(".queue")), "r+")
        # SQLite stores text that is not UTF-8, and a damaged row must still be readable.
        connection.text_factory = partial(str, errors="replace")
        return connection

    def _start_transaction_under_autocommit(self) -> None:
        self._flock(fcntl.LOCK_EX)
        try:
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
        except BaseException:
            self._flock(fcntl.LOCK_UN)
            raise

    def _commit(self) -> None:
        # A failed commit is followed by a rollback, which lets the next writer in.
        super()._commit()  # type: ignore[misc]
        self._flock(fcntl.LOCK_UN)

    def _rollback(self) -> None:
        try:
            super()._rollback()  # type: ignore[misc]
        finally:
            self._flock(fcntl.LOCK_UN)

    def _close(self) -> None:
        try:
            super()._close()  # type: ignore[misc]
        finally:
            if self._queue is not None:
                self._queue.close()
                self._queue = None

    def _flock(self, operation: int) -> None:
        if self._queue is not None:
            fcntl.flock(self._queue, operation)
