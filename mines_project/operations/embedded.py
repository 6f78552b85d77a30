"""The SQLite database in a data folder, for commands that move it about."""

import fcntl
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError

from mines_project import environment
from mines_project.lib import datafolder


def database_file(folder: Path) -> Path:
    return Path(environment.sqlite_database(folder)["NAME"])


def database_files(folder: Path) -> list[Path]:
    """The file with its write-ahead log, which holds the newest moves and must travel with it."""
    main = database_file(folder)
    parts = [main.with_name(main.name + ending) for ending in ("-wal", "-shm", "")]
    return [part for part in parts if part.exists()]


@contextmanager
def claim_folder(*, alone: bool) -> Iterator[None]:
    """Servers share the data folder. A command that replaces its database needs it alone."""
    folder = settings.MINES_DATA_DIR
    with datafolder.writing_in(folder):
        descriptor = datafolder.open_private(folder / "in-use.lock")
    try:
        try:
            fcntl.flock(descriptor, (fcntl.LOCK_EX if alone else fcntl.LOCK_SH) | fcntl.LOCK_NB)
        except BlockingIOError:
            holder = "A server is using" if alone else "A restore or transfer is changing"
            raise CommandError(f"{holder} {folder}. Try again once it has stopped.") from None
        yield
    finally:
        os.close(descriptor)


def run_on(folder: Path, command: str) -> str:
    """Run a `mines` command on the embedded database of some folder, and return its output."""
    done = subprocess.run(
        [sys.executable, "-m", "mines_project", command],
        env={**os.environ, "MINES_DATA_DIR": str(folder), "DATABASE_URL": ""},
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode:
        raise CommandError(done.stderr.strip().rpartition("\n")[2].removeprefix("mines: "))
    return done.stdout.strip()
