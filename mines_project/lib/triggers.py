"""Triggers that refuse a write, described once and installed on either database.

They are installed after migrations and not by one, because SQLite drops a table's triggers
whenever a later migration rebuilds it.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal

from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper

# The bits of pg_trigger.tgtype for a BEFORE trigger.
_POSTGRESQL_TYPES = {"INSERT": 7, "DELETE": 11, "UPDATE": 19, "TRUNCATE": 34}


@dataclass(frozen=True, kw_only=True)
class Guard:
    name: str
    table: str
    event: Literal["INSERT", "UPDATE", "DELETE", "TRUNCATE"]
    when: str = "1 = 1"
    message: str
    vendor: str | None = None


_registered: list[Guard] = []


def register(guards: Iterable[Guard]) -> None:
    _registered.extend(guards)


def never_deleted(*, name: str, table: str, message: str) -> list[Guard]:
    return [
        Guard(name=f"{name}_no_delete", table=table, event="DELETE", message=message),
        Guard(
            name=f"{name}_no_truncate",
            table=table,
            event="TRUNCATE",
            message=message,
            vendor="postgresql",
        ),
    ]


def any_changed(*columns: str) -> str:
    return " OR ".join(f"NEW.{column} <> OLD.{column}" for column in columns)


def expected(using: str = DEFAULT_DB_ALIAS) -> list[Guard]:
    connection = connections[using]
    tables = connection.introspection.table_names()
    return [
        guard
        for guard in _registered
        if guard.vendor in (None, connection.vendor) and guard.table in tables
    ]


def missing(using: str = DEFAULT_DB_ALIAS) -> list[Guard]:
    """The guards that are absent, disabled or not as they were written."""
    return [guard for guard in expected(using) if not _in_place(guard, connections[using])]


def install(using: str = DEFAULT_DB_ALIAS) -> list[Guard]:
    """Put back what is missing, and return that."""
    connection = connections[using]
    with transaction.atomic(using), connection.cursor() as cursor:
        guards = missing(using)
        for guard in guards:
            for statement in (_drop(guard, connection), *_create(guard, connection)):
                cursor.execute(statement)
    return guards


def remove(using: str = DEFAULT_DB_ALIAS) -> None:
    connection = connections[using]
    with connection.cursor() as cursor:
        for guard in expected(using):
            cursor.execute(_drop(guard, connection))


@contextmanager
def lifted(using: str = DEFAULT_DB_ALIAS) -> Iterator[None]:
    """One transaction without the guards, for loading a whole database."""
    with transaction.atomic(using):
        remove(using)
        yield
        if connections[using].vendor == "postgresql":
            # A table with deferred checks pending cannot take a new trigger.
            connections[using].check_constraints()
        install(using)


def install_after_migrations(*, using: str, plan: Sequence[Any] = (), **kwargs: Any) -> None:
    # With nothing migrated, a missing guard is evidence: leave it for the audit to report.
    if plan:
        install(using)


def _drop(guard: Guard, connection: BaseDatabaseWrapper) -> str:
    if connection.vendor == "sqlite":
        return f"DROP TRIGGER IF EXISTS {guard.name}"
    return f"DROP FUNCTION IF EXISTS {guard.name} CASCADE"


def _create(guard: Guard, connection: BaseDatabaseWrapper) -> list[str]:
    head = f"CREATE TRIGGER {guard.name} BEFORE {guard.event} ON {guard.table}"
    if connection.vendor == "sqlite":
        return [f"{head} WHEN {guard.when} BEGIN SELECT RAISE(ABORT, '{guard.message}'); END"]
    each = "STATEMENT" if guard.event == "TRUNCATE" else "ROW"
    return [
        f"DROP TRIGGER IF EXISTS {guard.name} ON {guard.table}",
        f"CREATE FUNCTION {guard.name}() RETURNS trigger LANGUAGE plpgsql AS $${_body(guard)}$$",
        f"{head} FOR EACH {each} EXECUTE FUNCTION {guard.name}()",
    ]


def _body(guard: Guard) -> str:
    refuse = f"RAISE integrity_constraint_violation USING MESSAGE = '{guard.message}'"
    row = "OLD" if guard.event == "DELETE" else "NEW"
    return f"BEGIN IF {guard.when} THEN {refuse}; END IF; RETURN {row}; END"


def _in_place(guard: Guard, connection: BaseDatabaseWrapper) -> bool:
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute(
                "SELECT 1 FROM sqlite_master WHERE type = 'trigger' AND sql = %s",
                _create(guard, connection),
            )
        else:
            cursor.execute(
                """SELECT 1 FROM pg_trigger JOIN pg_proc ON pg_proc.oid = tgfoid
                WHERE tgname = %s AND tgrelid = %s::regclass AND tgtype = %s AND prosrc = %s
                AND tgenabled IN ('O', 'A') AND tgqual IS NULL AND tgattr = ''::int2vector""",
                [guard.name, guard.table, _POSTGRESQL_TYPES[guard.event], _body(guard)],
            )
        return cursor.fetchone() is not None
