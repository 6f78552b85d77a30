"""Runs the web workers under granian, and the periodic jobs where Celery does not."""

import os
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from django.conf import settings
from django.core.management import CommandError
from django.db import connection, connections
from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels

from mines_project.operations.web_worker import in_background, start_worker

# For each worker. These threads only wait; `web.request_pool` has the few that work.
CLIENTS_AT_ONCE = 64
CONNECTIONS = 1024
SECONDS_TO_FINISH = 20
SECONDS_BEFORE_RESTARTING_JOBS = 5


def default_workers() -> int:
    """A spare worker uses the time spent waiting for PostgreSQL. On SQLite it would only queue."""
    spare = 1 if connection.vendor == "postgresql" else 0
    return min(os.cpu_count() or 1, 4) + spare


def free_address(host: str, port: int) -> str:
    """The numeric address to listen on. granian would share a taken port without a word."""
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda item: item[0] != socket.AF_INET)
        socket.create_server(address, family=family).close()
    except (OSError, UnicodeError) as error:
        cause = (getattr(error, "strerror", None) or str(error)).partition(" (")[0]
        raise CommandError(
            f"Cannot listen on {host} port {port}: {cause}. Choose another with --host or --port."
        ) from None
    return str(address[0])


def serve(address: str, port: int, *, workers: int, on_ready: Callable[[], None]) -> None:
    # A connection must not cross a fork.
    connections.close_all()
    server = Granian(
        f"{start_worker.__module__}:{start_worker.__name__}",
        factory=True,
        address=address,
        port=port,
        interface=Interfaces.WSGI,
        http=HTTPModes.http1,
        websockets=False,
        workers=workers,
        blocking_threads=CLIENTS_AT_ONCE,
        backpressure=CONNECTIONS,
        respawn_failed_workers=True,
        workers_kill_timeout=SECONDS_TO_FINISH,
        # Its errors go through our own log. Its warnings are advice against many threads.
        log_level=LogLevels.error,
        log_dictconfig=settings.LOGGING,
    )
    with ExitStack() as stack:
        if not settings.REDIS_URL:
            stack.enter_context(_periodic_jobs())
        metrics = stack.enter_context(tempfile.TemporaryDirectory(prefix="mines-metrics-"))
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = metrics
        in_background(lambda: _when_listening(address, port, on_ready))
        server.serve()


@contextmanager
def _periodic_jobs() -> Iterator[None]:
    command = [sys.executable, "-m", "mines_project", "jobs", "--parent", str(os.getpid())]
    stopping = threading.Event()

    # The first is started before any worker is forked, which would inherit half-made pipes.
    child = subprocess.Popen(command, stdin=subprocess.DEVNULL)

    def keep_running() -> None:
        nonlocal child
        while not stopping.wait(SECONDS_BEFORE_RESTARTING_JOBS):
            if child.poll() is not None:
                child = subprocess.Popen(command, stdin=subprocess.DEVNULL)

    keeper = in_background(keep_running)
    try:
        yield
    finally:
        stopping.set()
        keeper.join()
        child.terminate()
        child.wait()


def _when_listening(address: str, port: int, announce: Callable[[], None]) -> None:
    own_address = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    while True:
        time.sleep(0.1)
        try:
            socket.create_connection((own_address, port), timeout=1).close()
        except OSError:
            continue
        return announce()
