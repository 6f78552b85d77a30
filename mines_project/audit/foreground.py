"""Runs an audit for someone who waits at a terminal: on several cores, with a progress bar."""

import multiprocessing
import os
import signal
from contextlib import suppress
from ctypes import c_int64
from multiprocessing.context import ForkProcess

from django.db import Error as DatabaseFailure
from django.db import connections

from mines_project.audit import planning, runs
from mines_project.audit.models import AuditRun
from mines_project.lib.progress import progress_bar

# With fewer, another process costs more than it saves.
ENTRIES_PER_PROCESS = 20_000
MOST_PROCESSES = 4

_SECONDS_PER_LOOK = 0.2
_forking = multiprocessing.get_context("fork")


def complete_with_progress(run: AuditRun, *, processes: int | None) -> AuditRun:
    total = planning.entries_to_check(run)
    if processes is None:
        processes = min(os.cpu_count() or 1, MOST_PROCESSES, total // ENTRIES_PER_PROCESS)
    # Without a lock, which a killed child could keep: a lost update only blurs the bar.
    checked = _forking.RawValue(c_int64)
    # Before the bar starts its thread, which must not cross a fork.
    children = _fork(run, processes, checked) if processes > 1 else []
    with progress_bar() as bar:
        task = bar.add_task("Auditing", total=total)
        for child in children:
            while child.is_alive():
                child.join(_SECONDS_PER_LOOK)
                bar.update(task, completed=checked.value)
        # Whatever a child left undone is done here, and any error is met again and reported.
        return runs.complete(run, lambda entries: bar.advance(task, entries))


def _fork(run: AuditRun, processes: int, checked: c_int64) -> list[ForkProcess]:
    def advance(entries: int) -> None:
        checked.value += entries

    def work() -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        with suppress(DatabaseFailure):
            while batch := runs.lease_one_of(run.batches.all()):
                runs.check_batch(batch, advance)
            connections.close_all()

    # A connection must not cross a fork.
    connections.close_all()
    children = [_forking.Process(target=work, daemon=True) for _ in range(processes)]
    for child in children:
        child.start()
    return children
