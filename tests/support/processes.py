import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

PATIENCE_SECONDS = 90


def free_port():
    """Below the range that the system hands to clients, so it stays free over a restart."""
    while True:
        port = 10_000 + int.from_bytes(os.urandom(2)) % 22_000
        with suppress(OSError), socket.socket() as listener:
            listener.bind(("127.0.0.1", port))
            return port


def wait_until(condition, what, seconds=PATIENCE_SECONDS):
    """Return the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Gave up waiting for {what}.")
        time.sleep(0.05)
    return value


def children_of(pid, running=""):
    found = []
    with suppress(psutil.NoSuchProcess):
        for child in psutil.Process(pid).children():
            with suppress(psutil.NoSuchProcess):
                found += [child.pid] if running in " ".join(child.cmdline()) else []
    return found


def has_ended(pid):
    """A process counts as a zombie once its first thread ends, but the others hold its sockets."""
    try:
        process = psutil.Process(pid)
        return process.status() == psutil.STATUS_ZOMBIE and process.num_threads() == 1
    except psutil.NoSuchProcess:
        return True


@contextmanager
def frozen(pid):
    """Stops a process and its children, as a paused machine would."""
    os.kill(pid, signal.SIGSTOP)
    children = children_of(pid)
    _signal_each(children, signal.SIGSTOP)
    try:
        yield
    finally:
        _signal_each([*children, pid], signal.SIGCONT)


def _signal_each(pids, number):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)


class Process:
    """A program in a process group of its own, with its output in a file."""

    def __init__(self, command, *, log, ready=None, **options):
        self.command, self.log, self.options = [str(part) for part in command], Path(log), options
        self.ready = ready or (lambda: True)
        self.popen = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.kill()

    @property
    def pid(self):
        return self.popen.pid

    @property
    def output(self):
        return self.log.read_text(errors="replace")

    def launch(self):
        with self.log.open("ab") as log:
            self.popen = subprocess.Popen(
                self.command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **self.options,
            )
        return self

    def start(self):
        self.launch()
        try:
            wait_until(self._ready_or_dead, f"{self.command[0]} to start")
        except BaseException:
            self.kill()
            raise
        return self

    def restart(self):
        """After a kill, what the old processes held may be in the way for a moment."""

        def starts():
            with suppress(RuntimeError):
                return self.start()

        return wait_until(starts, f"{self.command[0]} to start again")

    def stop(self, how=signal.SIGTERM):
        """Ask it to stop, and return its exit status."""
        self.popen.send_signal(how)
        return self.popen.wait(PATIENCE_SECONDS)

    def kill(self):
        if self.popen is None:
            return
        # PostgreSQL's children each lead a group of their own.
        children = children_of(self.pid) if self.popen.poll() is None else []
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, signal.SIGKILL)
        _signal_each(children, signal.SIGKILL)
        self.popen.wait()
        self.popen = None
        # A dying worker's port still takes connections, and then resets them.
        wait_until(lambda: all(map(has_ended, children)), f"{self.command[0]}'s children to end")

    def _ready_or_dead(self):
        if self.popen.poll() is not None:
            raise RuntimeError(f"{self.command} ended at once:\n{self.output[-3000:]}")
        return self.ready()
