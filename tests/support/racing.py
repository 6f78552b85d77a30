"""Races in a fixed order, on real threads and connections and the SQL path of production."""

import threading
from concurrent.futures import ThreadPoolExecutor

from django.db import IntegrityError, connection
from django.db.models import QuerySet

from mines_project.lib import sql
from mines_project.lib.errors import Refusal
from tests.support.processes import PATIENCE_SECONDS
from wallets import locking


def race(*contenders, locked=True):
    """Each contender reads all that it can before the first one writes. They then write in turn.

    Returns what each returned, the code of its refusal, or the first line of the database's.
    Any other error is raised. Under a lock, those after the first wait and never reach a write.
    """
    has_read = [threading.Event() for _ in contenders]
    may_write = [threading.Event() for _ in contenders]

    def contend(place):
        def hold_writes(execute, statement, *rest):
            if statement.lstrip().startswith(("INSERT", "UPDATE", "WITH")):
                has_read[place].set()
                assert may_write[place].wait(PATIENCE_SECONDS)
            return execute(statement, *rest)

        try:
            with connection.execute_wrapper(hold_writes):
                return contenders[place]()
        except Refusal as refusal:
            return refusal.code
        except IntegrityError as error:
            return str(error).partition("\n")[0]
        finally:
            has_read[place].set()
            connection.close()

    with ThreadPoolExecutor(len(contenders)) as pool:
        running = []
        for place in range(len(contenders)):
            running.append(pool.submit(contend, place))
            has_read[place].wait(0.2 if locked and place else PATIENCE_SECONDS)
        for place, future in enumerate(running):
            may_write[place].set()
            if not locked:
                future.exception(PATIENCE_SECONDS)
        return [future.result(PATIENCE_SECONDS) for future in running]


def remove_player_lock(patch):
    """On PostgreSQL. SQLite has one writer at a time, so it has no such lock to remove."""

    def fetch_row_unlocked(statement, *params):
        return sql.fetch_row(statement.partition(" FOR NO KEY")[0], *params)

    patch.setattr(locking, "fetch_row", fetch_row_unlocked)


def remove_row_locks(patch):
    patch.setattr(QuerySet, "select_for_update", lambda rows, **options: rows)
