"""A backup is a ZIP file of a manifest, the embedded database and its keys."""

import json
import lzma
import os
import shutil
import sqlite3
import zipfile
import zlib
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.core.management import CommandError
from django.db import connection

from mines_project import keys
from mines_project.lib import datafolder
from mines_project.lib.text import timestamp
from mines_project.operations import embedded, recovery
from mines_project.statements.server_keys import require_matching_keys

FORMAT, VERSION = "mines-backup", 1

_MANIFEST, _DATABASE, _KEYS = "manifest.json", "mines.sqlite3", "keys.json"
_LARGEST_SMALL_MEMBER = 4096
_UNREADABLE = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError),
    *(KeyError, ValueError, RuntimeError, sqlite3.Error),
)


class Restored(NamedTuple):
    taken_at: str
    reseeding: str
    replaced: Path | None


def back_up(target: Path, *, overwrite: bool, now: datetime) -> None:
    """Copies one snapshot, and holds up no move meanwhile."""
    _require_embedded_database()
    source = embedded.database_file(settings.MINES_DATA_DIR)
    if not source.exists():
        raise CommandError(f"There is no database at {source}. Is MINES_DATA_DIR right?")
    if target.exists() and not overwrite:
        raise CommandError(f"{target} exists. Choose another name, or add --force to replace it.")
    if target.exists() and not zipfile.is_zipfile(target):
        raise CommandError(f"{target} is not a backup, so it was not replaced.")
    manifest = {"format": FORMAT, "version": VERSION, "taken_at": timestamp(now)}
    try:
        with (
            embedded.claim_folder(alone=False),
            recovery.scratch_folder(settings.MINES_DATA_DIR, beside=target) as scratch,
        ):
            require_matching_keys()
            snapshot, partial = scratch / _DATABASE, scratch / "partial"
            with closing(sqlite3.connect(snapshot)) as copy:
                connection.connection.backup(copy)
            with (
                os.fdopen(datafolder.open_private(partial), "wb") as file,
                zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
            ):
                archive.writestr(_MANIFEST, json.dumps(manifest))
                archive.write(snapshot, _DATABASE)
                # Last, so that a kill is unlikely to find them written.
                archive.writestr(_KEYS, settings.MINES_KEYS.export())
            datafolder.move_durably(partial, target)
    except (OSError, sqlite3.Error) as error:
        raise CommandError(f"Cannot write {target}: {_cause(error)}.") from error


def restore(source: Path, *, replace: bool, now: datetime) -> Restored:
    """The copy is reseeded before it is put in place, so its old seeds never deal again."""
    _require_embedded_database()
    folder = settings.MINES_DATA_DIR
    with embedded.claim_folder(alone=True), datafolder.writing_in(folder):
        present = _data_files(folder)
        if present and not replace:
            raise CommandError(f"{folder} holds data already. Add --force to set that aside.")
        aside = embedded.unused_folder(folder, f"replaced-{now:%Y%m%d-%H%M%S}")
        with recovery.staging_folder(folder) as staging:
            taken_at = _unpack(source, staging)
            reseeding = embedded.run_on(staging, "reseed", f"--restored={taken_at}")
            moves = [(file, aside / file.name) for file in _data_files(folder)]
            moves += [(file, folder / file.name) for file in _data_files(staging)]
            recovery.move_together(folder, moves)
    return Restored(taken_at, reseeding, aside if present else None)


def _unpack(source: Path, folder: Path) -> str:
    try:
        with zipfile.ZipFile(source) as archive:
            manifest = json.loads(_read_small(archive, _MANIFEST))
            if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
                raise ValueError("its manifest is of something else")
            if manifest.get("version") != VERSION:
                raise CommandError(f"{source} was made by a newer Mines. Upgrade first.")
            key_file = _read_small(archive, _KEYS)
            keys.parse_key_file(key_file)
            datafolder.write_private(folder / keys.FILE_NAME, key_file)
            database = embedded.database_file(folder)
            with (
                archive.open(_DATABASE) as packed,
                os.fdopen(datafolder.open_private(database), "wb") as file,
            ):
                shutil.copyfileobj(packed, file)
        with closing(sqlite3.connect(database)) as copy:
            if (verdict := copy.execute("PRAGMA quick_check").fetchone()[0]) != "ok":
                raise ValueError(verdict)
        return str(manifest["taken_at"])
    except OSError as error:
        raise CommandError(f"Cannot unpack {source}: {_cause(error)}.") from error
    except _UNREADABLE as error:
        raise CommandError(f"{source} is not a whole Mines backup: {_cause(error)}.") from error


def _read_small(archive: zipfile.ZipFile, name: str) -> bytes:
    with archive.open(name) as member:
        return member.read(_LARGEST_SMALL_MEMBER)


def _data_files(folder: Path) -> list[Path]:
    others = [*folder.glob(keys.FILE_NAME), *folder.glob(embedded.TRANSFER_MARKER)]
    return [*others, *embedded.database_files(folder)]


def _cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error).strip('"')


def _require_embedded_database() -> None:
    if connection.vendor != "sqlite":
        raise CommandError(
            "This is for the embedded database, and DATABASE_URL is set. Use pg_dump and "
            "pg_restore, keep a copy of the keys, and run `mines reseed` after restoring."
        )
