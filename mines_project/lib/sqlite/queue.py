"""A queue for SQLite's writers, with a limit on the wait.

SQLite's busy handler sleeps and tries again, so under load a writer can lose every time.
Here each transaction first waits on a file lock, which the kernel hands on as it is released.
"""

import fcntl
import threading
import time
from io import FileIO
from pathlib import Path

from mines_project.lib import datafolder


class WriterQueue:
    """One connection's place in the queue."""

    def __init__(self, lock_file: Path) -> None:
        self._lock_file = lock_file
        self._held: FileIO | None = None
        self._waiter: threading.Thread | None = None

    def enter(self, *, seconds: float) -> bool:
        if self._waiter and self._waiter.is_alive():
            # An earlier wait ran out, and what was in its way still is.
            deadline = time.monotonic() + seconds
            self._waiter.join(seconds)
            return not self._waiter.is_alive() and self.enter(seconds=deadline - time.monotonic())
        file = FileIO(datafolder.open_private(self._lock_file), "r+")
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if not self._wait_for(file, seconds):
                return False
        self._held = file
        return True

    def leave(self) -> None:
        if self._held:
            fcntl.flock(self._held, fcntl.LOCK_UN)
            self._held.close()
            self._held = None

    def _wait_for(self, file: FileIO, seconds: float) -> bool:
        """`flock` has no timeout, so another thread calls it, and drops a lock that comes late."""
        has_lock, decided = threading.Event(), threading.Lock()

        def wait() -> None:
            fcntl.flock(file, fcntl.LOCK_EX)
            if decided.acquire(blocking=False):
                has_lock.set()
            else:
                file.close()

        waiter = threading.Thread(target=wait, daemon=True)
        waiter.start()
        if has_lock.wait(seconds) or not decided.acquire(blocking=False):
            return True
        self._waiter = waiter
        return False
