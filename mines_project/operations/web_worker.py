"""What runs inside each web worker."""

import gc
import os
import signal
import socket
import sys
from ctypes import c_double
from importlib import import_module

import uvicorn

SECONDS_TO_FINISH = 20
# Longer than nginx and Caddy keep an idle connection, so that they never reuse a closing one.
KEEP_ALIVE_SECONDS = 130
# A move gives the interpreter up at each query, and waits this long at most to have it back.
SWITCH_SECONDS = 0.001


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, *, silence: c_double, parent: int) -> None:
        super().__init__(config)
        self._silence, self._parent = silence, parent

    async def on_tick(self, counter: int) -> bool:
        self._silence.value = 0
        # An orphaned worker would keep the port from the next server.
        return await super().on_tick(counter) or os.getppid() != self._parent


def load_application() -> None:
    import_module("mines_project.wsgi")
    import_module("django.urls").reverse("api:schema")
    # What is loaded by now stays, so the collector need not pause a move to look through it.
    gc.freeze()


def run(listener: socket.socket, *, silence: c_double, last_move: c_double, parent: int) -> None:
    # uvicorn hears these while it serves. A closed terminal is for the parent to act on.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    sys.setswitchinterval(SWITCH_SECONDS)
    load_application()

    # A worker that was spawned and not forked has only now set Django up.
    from mines_project.web.server.application import Application
    from mines_project.web.server.connection import Connection
    from mines_project.web.server.fair_shares import FairShares
    from mines_project.wsgi import application

    config = uvicorn.Config(
        Application(application, FairShares(last_move)),
        interface="asgi3",
        loop="uvloop",
        http=Connection,
        ws="none",
        lifespan="off",
        proxy_headers=False,
        server_header=False,
        access_log=False,
        log_config=None,
        log_level="error",
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=SECONDS_TO_FINISH,
    )
    _Server(config, silence=silence, parent=parent).run([listener])
