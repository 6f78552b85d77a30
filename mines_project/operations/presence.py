"""Lets commands find out that a server is running, without trusting any clock."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import Error as DatabaseFailure
from django.db import connection

from mines_project.lib import datafolder
from mines_project.operations import embedded, postgresql

SECONDS_BETWEEN_PINGS = 5


@contextmanager
def serving() -> Iterator[None]:
    stopped, tried = threading.Event(), threading.Event()
    with embedded.claim_folder(alone=False):
        if connection.vendor == "postgresql":
            connection.ensure_connection()  # Whatever is wrong with it stops the start, here.
            threading.Thread(target=_stay_connected, args=[tried, stopped], daemon=True).start()
            # Workers are forked next, and must not inherit a connection that is half made.
            tried.wait(datafolder.SECONDS_TO_WAIT)
        try:
            yield
        finally:
            stopped.set()


def a_server_is_running() -> bool:
    if connection.vendor == "postgresql":
        return postgresql.others_are_connected()
    with datafolder.locked_if_free(settings.MINES_DATA_DIR / embedded.IN_USE_LOCK) as is_free:
        return not is_free


def _stay_connected(tried: threading.Event, stopped: threading.Event) -> None:
    """Web workers connect only once they have a request."""
    while True:
        try:
            with connection.cursor() as cursor:
                cursor.execute("SELECT 1")
        except DatabaseFailure:
            connection.close()
        finally:
            tried.set()
        if stopped.wait(SECONDS_BETWEEN_PINGS):
            return connection.close()
