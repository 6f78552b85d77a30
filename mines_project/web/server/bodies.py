"""Receives a request's body, and sends Django's response in parts."""

import asyncio
import time
from dataclasses import dataclass
from typing import IO

from django.http import FileResponse, HttpResponseBase
from uvicorn._types import ASGIReceiveCallable, ASGISendCallable

from mines_project.lib import deadlines

# A client that stops reading holds about three chunks of memory.
CHUNK_BYTES = 16 * 1024
SECONDS_FOR_ONE_TURN = 0.02
# A file that arrives at least this fast is given the time that it needs.
UPLOAD_BYTES_A_SECOND = 16 * 1024


class ClientLeft(Exception):
    pass


async def receive_body(
    receive: ASGIReceiveCallable, body: IO[bytes], *, limit: int, is_upload: bool
) -> int:
    """Returns its length, and stops once that is over the limit. Raises TimeoutError."""
    length, loop = 0, asyncio.get_running_loop()
    started = loop.time()
    async with asyncio.timeout(deadlines.ARRIVAL_SECONDS) as timeout:
        while True:
            message = await receive()
            if message["type"] != "http.request":
                raise ClientLeft
            length += body.write(message["body"])
            message["body"] = b""  # A client that stalls now should cost one copy, not two.
            if length > limit or not message["more_body"]:
                body.seek(0)
                return length
            if is_upload:
                earned = started + length / UPLOAD_BYTES_A_SECOND
                timeout.reschedule(min(earned, loop.time()) + deadlines.ARRIVAL_SECONDS)


@dataclass
class Chunk:
    content: bytes
    is_last: bool


class Reply:
    """Make it, and read it, on a pool's thread. Each chunk may be read on another, so a download
    can keep no cursor or transaction open.
    """

    def __init__(self, response: HttpResponseBase) -> None:
        self.status = response.status_code
        self.is_download = response.streaming and not isinstance(response, FileResponse)
        headers = [*response.items()]
        headers += [("Set-Cookie", cookie.OutputString()) for cookie in response.cookies.values()]
        self.headers = [(name.encode(), value.encode("latin-1")) for name, value in headers]
        self._response, self._parts = response, iter(response)
        if self.is_download:
            self.first = Chunk(b"", is_last=False)
        elif response.streaming:
            self.first = self.read()
        else:
            self.first = Chunk(b"".join(self._parts), is_last=True)
            response.close()

    def read(self) -> Chunk:
        content, end_of_turn = bytearray(), time.monotonic() + SECONDS_FOR_ONE_TURN
        for part in self._parts:
            content += part
            if len(content) >= CHUNK_BYTES or time.monotonic() > end_of_turn:
                return Chunk(bytes(content), is_last=False)
        self.close()
        return Chunk(bytes(content), is_last=True)

    def close(self) -> None:
        self._response.close()

    async def start(self, send: ASGISendCallable) -> None:
        await send({"type": "http.response.start", "status": self.status, "headers": self.headers})
        await send_chunk(send, self.first)


async def send_chunk(send: ASGISendCallable, chunk: Chunk) -> None:
    """Empties the chunk, and waits until the client has taken it, unless it is the last."""
    more = not chunk.is_last
    await send({"type": "http.response.body", "body": chunk.content, "more_body": more})
    chunk.content = b""
    if more:  # uvicorn waits before a write, not after it.
        await send({"type": "http.response.body", "body": b"", "more_body": True})
