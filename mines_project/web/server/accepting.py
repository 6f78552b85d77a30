"""Spreads new connections over the workers, which all listen on one socket.

Left to itself, the first worker to wake takes a whole burst, and the others stay idle.
"""

import asyncio
import socket
from collections.abc import Callable, Sized
from contextlib import suppress
from ctypes import Array, c_int

YIELD_SECONDS = 0.002
SECONDS_AFTER_ERROR = 0.1


class Acceptor:
    """`held` is shared by the workers, and counts each one's connections."""

    def __init__(self, listener: socket.socket, *, held: Array[c_int], worker: int) -> None:
        self._listener, self._held, self._worker = listener, held, worker
        self._opening: set[asyncio.Task[None]] = set()
        listener.setblocking(False)

    async def run(self, new_protocol: Callable[[], asyncio.Protocol], connections: Sized) -> None:
        while True:
            try:
                client, _ = await asyncio.get_running_loop().sock_accept(self._listener)
            except OSError:  # There are too many open files, or the client has left.
                await asyncio.sleep(SECONDS_AFTER_ERROR)
                continue
            opening = asyncio.create_task(_open(client, new_protocol))
            self._opening.add(opening)
            opening.add_done_callback(self._opening.discard)
            self.count(connections)
            # It only waits a moment, since the worker with the fewest may have frozen.
            if self._held[self._worker] > min(self._held):
                await asyncio.sleep(YIELD_SECONDS)

    def count(self, connections: Sized) -> None:
        self._held[self._worker] = len(connections) + len(self._opening)


async def _open(client: socket.socket, new_protocol: Callable[[], asyncio.Protocol]) -> None:
    with suppress(OSError):
        await asyncio.get_running_loop().connect_accepted_socket(new_protocol, client)
