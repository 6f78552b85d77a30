"""What Mines needs of a PostgreSQL server and of any pooler in front of it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from django.core.exceptions import ImproperlyConfigured
from django.db import Error as DatabaseFailure
from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper

from mines_project.lib.datafolder import SECONDS_TO_WAIT

# Keys of advisory locks. Every connection shares the second, which is how others know of it.
_PREPARING = int.from_bytes(b"mines")
_CONNECTED = _PREPARING + 1

_HOLDERS = """SELECT pid FROM pg_locks JOIN pg_database ON pg_database.oid = database
WHERE locktype = 'advisory' AND granted AND datname = current_database()
AND (classid::bigint << 32 | objid::bigint) = %s AND pid <> pg_backend_pid()"""

_has_checked_pooling = False


def set_up_session(*, connection: BaseDatabaseWrapper, **kwargs: Any) -> None:
    """Overrides the defaults that a server may have, and that Mines cannot work under."""
    if connection.vendor != "postgresql":
        return
    try:
        with connection.wrap_database_errors:
            _require_session_pooling(connection)
            connection.connection.execute(
                "SET DateStyle = ISO; SET IntervalStyle = postgres; "
                "SET default_transaction_isolation = 'read committed'; "
                f"SELECT pg_advisory_lock_shared({_CONNECTED})",
                prepare=False,
            )
    except BaseException:
        connection.close()  # Or the next query would use it as it is.
        raise


def require_utf8() -> None:
    encoding = _column("SHOW server_encoding")[0]
    if encoding != "UTF8":
        raise ImproperlyConfigured(
            f"DATABASE_URL names a database in the encoding {encoding}, and Mines needs UTF8. Make "
            "one with `createdb -E UTF8 -T template0 --locale=C.UTF-8`, and move any data over "
            "with pg_dump."
        )


def others_are_connected() -> bool:
    """Whether another Mines process, on any machine, is using this database."""
    return bool(_column(_HOLDERS, _CONNECTED))


@contextmanager
def preparation_lock() -> Iterator[None]:
    deadline = time.monotonic() + SECONDS_TO_WAIT
    while not _column("SELECT pg_try_advisory_lock(%s)", _PREPARING)[0]:
        if time.monotonic() > deadline and (holders := _column(_HOLDERS, _PREPARING)):
            raise ImproperlyConfigured(
                f"PostgreSQL's process {holders[0]} has been preparing this database for "
                f"{SECONDS_TO_WAIT} s. Let it finish or end it, then try again."
            )
        time.sleep(0.2)
    try:
        yield
    finally:
        # A connection that has broken has let go of it already.
        with suppress(DatabaseFailure):
            _column("SELECT pg_advisory_unlock(%s)", _PREPARING)


def _require_session_pooling(wrapper: BaseDatabaseWrapper) -> None:
    """Prepared statements, timeouts and these locks all belong to one server process."""
    global _has_checked_pooling
    if _has_checked_pooling:
        return
    ours = wrapper.connection
    # A pooler makes up the process id that it gives at sign-in.
    if _server_process(ours) != ours.info.backend_pid:
        with psycopg.connect(**wrapper.get_connection_params(), autocommit=True) as other:
            seen = [(each is ours, _server_process(each)) for each in [ours, ours, other] * 4]
        if len(set(seen)) != 2 or len({process for _, process in seen}) != 2:
            raise ImproperlyConfigured(
                "DATABASE_URL leads to a pooler in transaction or statement mode, which Mines "
                "cannot use. Set PgBouncer's pool_mode to session, or connect to PostgreSQL itself."
            )
    _has_checked_pooling = True


def _server_process(session: psycopg.Connection[Any]) -> int:
    return int(session.execute("SELECT pg_backend_pid()", prepare=False).fetchall()[0][0])


def _column(sql: str, *params: int) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        return [row[0] for row in cursor.fetchall()]
