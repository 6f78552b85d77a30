"""All that must be in place before serving. Safe to repeat, and to run from several servers."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from mines_project.accounts.models import User
from mines_project.lib import datafolder
from mines_project.statements.server_keys import adopt_keys, require_matching_keys
from rounds.supports import load_support, stored_supports

_ADVISORY_LOCK = int.from_bytes(b"mines")
_UNUSED_STATIC_FILES = ["*.map", "redoc", "rest_framework"]


def prepare_database() -> None:
    with one_at_a_time():
        migrate()
        require_matching_keys()
        adopt_keys()
        User.objects.open_missing_wallets()
        for game, mines in stored_supports():
            load_support(game, mines)


def migrate() -> None:
    executor = MigrationExecutor(connection)
    loader = executor.loader
    if unknown := sorted(loader.applied_migrations.keys() - loader.disk_migrations.keys()):
        raise ImproperlyConfigured(
            f"This database was migrated by a newer Mines ({'.'.join(unknown[0])}). Upgrade first."
        )
    if executor.migration_plan(loader.graph.leaf_nodes()):
        call_command("migrate", interactive=False, verbosity=0)


def prepare_static_files() -> None:
    """Collect and compress them, unless that was done from these very files."""
    folder, fingerprint = settings.MINES_DATA_DIR, _static_fingerprint()
    stamp = settings.STATIC_ROOT / ".collected"
    with datafolder.exclusive(folder / "static.lock"), datafolder.writing_in(folder):
        if not stamp.exists() or stamp.read_text() != fingerprint:
            options = {"clear": True, "ignore_patterns": _UNUSED_STATIC_FILES}
            call_command("collectstatic", interactive=False, verbosity=0, **options)
            stamp.write_text(fingerprint)


@contextmanager
def one_at_a_time() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with datafolder.exclusive(settings.MINES_DATA_DIR / "prepare.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_ADVISORY_LOCK])
    try:
        yield
    finally:
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_ADVISORY_LOCK])


def _static_fingerprint() -> str:
    digest = hashlib.sha256()
    for finder in finders.get_finders():
        for name, storage in sorted(finder.list(_UNUSED_STATIC_FILES), key=lambda item: item[0]):
            with storage.open(name) as file:
                digest.update(name.encode() + file.read())
    return digest.hexdigest()
