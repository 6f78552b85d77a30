"""Packs a site's database into a fixture, unpacks it, and reaches its tables as an auditor does."""

import gzip
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import psycopg

from tests.support.services import postgres_program

FIXTURES = Path(__file__).parent / "fixtures"
SQLITE_FILE = "mines.sqlite3"


def connect(site):
    if url := site.settings["DATABASE_URL"]:
        timeout = "-c statement_timeout=60s"
        return closing(psycopg.connect(url, autocommit=True, connect_timeout=30, options=timeout))
    return closing(sqlite3.connect(site.data_dir / SQLITE_FILE, timeout=30, isolation_level=None))


def write_packed(path, content):
    path.write_bytes(gzip.compress(content, mtime=0))


def read_packed(path):
    return gzip.decompress(path.read_bytes())


def pack(site, folder):
    shutil.copy(site.data_dir / "keys.json", folder)
    if url := site.settings["DATABASE_URL"]:
        # INSERTs and no psql commands, so that any driver can load it.
        command = [postgres_program("pg_dump"), "--no-owner", "--no-privileges", "--inserts", url]
        dump = subprocess.run(command, check=True, capture_output=True, timeout=60).stdout
        lines = [line for line in dump.splitlines(keepends=True) if not line.startswith(b"\\")]
        write_packed(folder / "dump.sql.gz", b"".join(lines))
    else:
        with connect(site) as database:
            database.execute("VACUUM")
        write_packed(folder / f"{SQLITE_FILE}.gz", (site.data_dir / SQLITE_FILE).read_bytes())


def unpack(folder, site):
    site.data_dir.mkdir(mode=0o700)
    Path(shutil.copy(folder / "keys.json", site.data_dir)).chmod(0o600)
    if site.settings["DATABASE_URL"]:
        with connect(site) as database:
            database.execute(read_packed(folder / "dump.sql.gz"))
    else:
        (site.data_dir / SQLITE_FILE).write_bytes(read_packed(folder / f"{SQLITE_FILE}.gz"))
