"""Finishes or clears away what a killed `backup`, `restore` or `transfer` left behind.

A command that must move several files first lists the moves in a journal, which it writes in one
step. Without the journal, the old files stand. With it, whichever process starts next finishes.
"""

import json
import logging
import os
import secrets
import shutil
import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

from mines_project.lib import datafolder
from mines_project.operations.embedded import IN_USE_LOCK

logger = logging.getLogger(__name__)

_JOURNAL = "unfinished-moves.json"
_STAGING_PREFIX = ".restoring-"
_SCRATCH_PREFIX, _SCRATCH_NOTE, _BACKUP_LOCK = ".mines-backup-", "unfinished-backup", "backup.lock"


def recover(folder: Path) -> None:
    """Writes nothing unless something was left."""
    if any(folder.glob(_SCRATCH_NOTE)):
        with datafolder.locked_if_free(folder / _BACKUP_LOCK) as is_abandoned:
            if is_abandoned:
                _remove_scratch(folder)
    if any(folder.glob(_JOURNAL)) or any(folder.glob(f"{_STAGING_PREFIX}*")):
        with (
            datafolder.exclusive(folder / "recovery.lock"),
            datafolder.locked_if_free(folder / IN_USE_LOCK, shared=True) as is_abandoned,
        ):
            if is_abandoned and _settle(folder):
                logger.warning("Finished a restore or transfer that was interrupted.")
            elif (folder / _JOURNAL).exists():
                raise ImproperlyConfigured(
                    f"A restore or transfer is changing {folder}. Try again once it has stopped."
                )


def move_together(folder: Path, moves: Iterable[tuple[Path, Path]]) -> None:
    """Makes all the moves, in order, even if killed. Each target must be free when its turn comes.

    The caller has the folder to itself.
    """
    listed = [[str(path.relative_to(folder)) for path in move] for move in moves]
    with datafolder.writing_in(folder):
        datafolder.write_private(folder / _JOURNAL, json.dumps(listed).encode())
    _settle(folder)


@contextmanager
def staging_folder(folder: Path) -> Iterator[Path]:
    """Inside the data folder, which the caller has to itself."""
    staging = folder / f"{_STAGING_PREFIX}{secrets.token_hex(4)}"
    try:
        staging.mkdir(mode=0o700)
        yield staging
    finally:
        _settle(folder)


@contextmanager
def scratch_folder(folder: Path, *, beside: Path) -> Iterator[Path]:
    """Beside a backup's file, and noted in the data folder so that it can be found again."""
    scratch = beside.absolute().with_name(f"{_SCRATCH_PREFIX}{secrets.token_hex(4)}")
    with datafolder.exclusive(folder / _BACKUP_LOCK):
        _remove_scratch(folder)
        try:
            datafolder.write_private(folder / _SCRATCH_NOTE, os.fsencode(scratch))
            scratch.mkdir(mode=0o700)
            yield scratch
        finally:
            _remove_scratch(folder)


def clean_up_when_stopped() -> None:
    """Has SIGTERM and a closed terminal run `finally` blocks, as Ctrl-C does."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_DFL:  # nohup is still heeded.
            signal.signal(number, lambda number, frame: sys.exit(128 + number))


def _settle(folder: Path) -> bool:
    """Returns whether there were moves to finish."""
    journal = folder / _JOURNAL
    with datafolder.writing_in(folder):
        if had_moves := journal.exists():
            for names in json.loads(journal.read_bytes()):
                source, target = (folder / name for name in names)
                # Once an old file has moved, its name may already belong to the new one.
                if source.exists() and not target.exists():
                    target.parent.mkdir(mode=0o700, exist_ok=True)
                    datafolder.move_durably(source, target)
            journal.unlink()
        for staging in folder.glob(f"{_STAGING_PREFIX}*"):
            shutil.rmtree(staging, ignore_errors=True)
    return had_moves


def _remove_scratch(folder: Path) -> None:
    note = folder / _SCRATCH_NOTE
    if note.exists():
        scratch = Path(os.fsdecode(note.read_bytes()))
        if scratch.name.startswith(_SCRATCH_PREFIX):
            shutil.rmtree(scratch, ignore_errors=True)
        note.unlink()
