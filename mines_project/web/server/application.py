"""Takes a request from its first byte to its last, and sees that every wait on the way ends.

It runs on the worker's event loop, where waiting for a client costs no thread. Django runs on the
pools' threads, so this can answer at the deadline whatever Django is waiting for.
"""

import asyncio
import logging
import tempfile
import time
from contextlib import ExitStack, suppress
from functools import partial
from io import BytesIO
from wsgiref.types import WSGIEnvironment

from django.conf import settings
from django.core.handlers.wsgi import WSGIRequest
from django.http import HttpResponse, JsonResponse
from django.urls import Resolver404, get_resolver
from uvicorn._types import ASGIReceiveCallable, ASGISendCallable, HTTPScope

from mines_project.lib import deadlines, rates
from mines_project.web import database, errors, middleware, uploads
from mines_project.web.handler import MATCH, Handler
from mines_project.web.proxies import apply_forwarded_headers
from mines_project.web.server import messages
from mines_project.web.server.fair_shares import FairShares, TooManyTransfers, caller_of
from mines_project.web.server.messages import ClientLeft, Reply
from mines_project.web.server.thread_pools import Overdue, ThreadPool

logger = logging.getLogger(__name__)

# These replies cost little, so without a pause a loop would get thousands of them a second.
PAUSE_BEFORE_429_SECONDS = 0.25
PAUSE_BEFORE_PROBE_SECONDS = 0.02


class Application:
    """An ASGI application."""

    def __init__(self, django: Handler, shares: FairShares) -> None:
        self._django, self._shares = django, shares

    async def __call__(
        self, scope: HTTPScope, receive: ASGIReceiveCallable, send: ASGISendCallable
    ) -> None:
        environ = messages.environ_of(scope)
        environ[middleware.ARRIVED] = time.perf_counter()
        if scope["path"] in ("/healthz", "/readyz"):
            await asyncio.sleep(PAUSE_BEFORE_PROBE_SECONDS)
            if scope["path"] == "/healthz":
                return await _own_reply(JsonResponse({"status": "ok"})).start(send)
        apply_forwarded_headers(environ)
        try:
            with ExitStack() as held:
                return await self._answer(environ, scope["path"], receive, send, held)
        except ClientLeft:
            return None
        except TimeoutError:
            detail = f"The request's body did not arrive within {deadlines.ARRIVAL_SECONDS} s."
            refusal = errors.refusal(WSGIRequest(environ), 408, detail)
            refusal["Connection"] = "close"
        except Overdue:
            logger.error("A request was not answered within %s s.", deadlines.REQUEST_SECONDS)
            detail = "The server could not answer in time. Try again in a moment."
            refusal = errors.refusal(WSGIRequest(environ), 503, detail, retry_after=1)
        except TooManyTransfers:
            detail = "Too many downloads and uploads are under way. Try again once one has ended."
            refusal = errors.refusal(WSGIRequest(environ), 503, detail, retry_after=10)
        middleware.name_request(environ)
        middleware.record(environ, environ.get(MATCH), refusal)
        return await _own_reply(refusal).start(send)

    async def _answer(
        self,
        environ: WSGIEnvironment,
        path: str,
        receive: ASGIReceiveCallable,
        send: ASGISendCallable,
        held: ExitStack,
    ) -> None:
        caller = caller_of(environ)
        pool, limit = self._route(environ, path)
        declared = uploads.declared_length(environ)
        # Django refuses a body that is too long by its length, so that one is not waited for.
        if environ.pop("HTTP_TRANSFER_ENCODING", None) or 0 < declared <= limit:
            is_small = 0 < (declared or limit) <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE
            if not is_small:
                held.enter_context(self._shares.transfer(caller))
            body = BytesIO() if is_small else held.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            length = await messages.receive_body(receive, body, limit=limit)
            environ["wsgi.input"], environ["CONTENT_LENGTH"] = body, str(length)

        respond = partial(self._respond, environ)
        reply = await pool.run(caller, respond, seconds=deadlines.REQUEST_SECONDS)
        if reply.status == 429:
            await asyncio.sleep(PAUSE_BEFORE_429_SECONDS)
        if reply.is_download:
            held.enter_context(self._shares.transfer(caller))
            pool = self._shares.slow
        await reply.start(send)
        if not reply.first.is_last:
            await _stream(reply, pool, caller, receive, send)

    def _route(self, environ: WSGIEnvironment, path: str) -> tuple[ThreadPool, int]:
        """The request's pool, and the limit on its body."""
        pool, view = self._shares.pages, None
        if path.startswith(settings.STATIC_URL):
            pool = self._shares.files
        elif path == "/readyz":
            pool = self._shares.moves
        else:
            with suppress(Resolver404):
                environ[MATCH] = get_resolver().resolve(path)
                view = environ[MATCH].func
                pool = self._shares.pool_for(rates.scope_of(view, environ["REQUEST_METHOD"]))
        return pool, uploads.body_limit(view)

    def _respond(self, environ: WSGIEnvironment) -> Reply:
        return Reply(self._django.respond(environ))


async def _stream(
    reply: Reply,
    pool: ThreadPool,
    caller: str,
    receive: ASGIReceiveCallable,
    send: ASGISendCallable,
) -> None:
    """An error leaves the reply unfinished, and so the client knows that it is not whole."""

    async def client_leaves() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass

    def read() -> messages.Chunk:
        # This thread's connection may have lain idle since before the database restarted.
        database.drop_bad_connection()
        return reply.read()

    left, chunk = asyncio.create_task(client_leaves()), reply.first
    try:
        while not chunk.is_last and not left.done():
            chunk = await pool.run(caller, read, seconds=deadlines.CHUNK_SECONDS)
            await messages.send_chunk(send, chunk)
        if not chunk.is_last:
            await pool.run(caller, reply.close, seconds=deadlines.CHUNK_SECONDS)
    except Overdue:
        logger.error("A download was cut off after %s s of waiting.", deadlines.CHUNK_SECONDS)
    finally:
        left.cancel()


def _own_reply(response: HttpResponse) -> Reply:
    """One that passes through no middleware."""
    response["Content-Length"] = len(response.content)
    response["Cache-Control"] = "no-store"
    response["X-Content-Type-Options"] = "nosniff"
    return Reply(response)
