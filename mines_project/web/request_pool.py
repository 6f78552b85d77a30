"""Keeps waiting on clients apart from working for them.

The web server has many threads, each of which may wait as long as a slow client likes. Django
runs on a few others, in order of arrival, so a worker holds that few database connections.
"""

import select
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from typing import TypeVar
from wsgiref.types import StartResponse, WSGIEnvironment

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.db import DEFAULT_DB_ALIAS, connections
from django.http import HttpResponseBase

THREADS = 2


T = TypeVar("T")


class RequestPool:
    def __init__(self, django: WSGIHandler) -> None:
        self._django = django
        self._threads = ThreadPoolExecutor(THREADS)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        _receive_body(environ)
        return self.run(lambda: self._respond(environ, start_response))

    def run(self, work: Callable[[], T]) -> T:
        return self._threads.submit(work).result()

    def _respond(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        _drop_dead_connection()
        response = self._django(environ, start_response)
        if response.streaming:
            return _Stream(response, self)
        # granian sends a list in one piece, and anything else through a slower channel.
        try:
            return list(response)
        finally:
            response.close()


class _Stream:
    """Takes a thread for each chunk, so a download may keep no cursor or transaction open."""

    def __init__(self, response: HttpResponseBase, pool: RequestPool) -> None:
        self._response, self._pool = response, pool

    def __iter__(self) -> Iterator[bytes]:
        chunks = iter(self._response)
        while (chunk := self._pool.run(lambda: next(chunks, None))) is not None:
            yield chunk

    def close(self) -> None:
        self._pool.run(self._response.close)


def declared_length(environ: WSGIEnvironment) -> int:
    length = str(environ.get("CONTENT_LENGTH") or "")
    return int(length[:20]) if length.isdecimal() else 0


def _receive_body(environ: WSGIEnvironment) -> None:
    """Reads at most one byte over the limit, which is enough for the request to be refused."""
    limit, declared = settings.DATA_UPLOAD_MAX_MEMORY_SIZE, declared_length(environ)
    if "HTTP_TRANSFER_ENCODING" in environ or 0 < declared <= limit:
        body = environ["wsgi.input"].read(declared or limit + 1)
        # Django takes a body with no length for an empty one.
        environ["wsgi.input"], environ["CONTENT_LENGTH"] = BytesIO(body), str(len(body))


def _drop_dead_connection() -> None:
    """An idle PostgreSQL connection has something to read only if its server has said goodbye."""
    connection = connections[DEFAULT_DB_ALIAS]
    if connection.vendor == "postgresql" and (raw := connection.connection) is not None:
        if not raw.closed:
            socket = select.poll()
            socket.register(raw.pgconn.socket, select.POLLIN)
            if not socket.poll(0):
                return
        connection.close()
