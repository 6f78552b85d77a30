"""Moves a whole installation from the embedded database to PostgreSQL."""

from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.management import CommandError
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Model

from mines_project import environment
from mines_project.accounts.models import User
from mines_project.lib import datafolder, triggers
from mines_project.operations import embedded
from mines_project.operations.preparation import migrate, one_at_a_time

_SOURCE = "embedded"


def transfer_to_postgresql() -> tuple[int, Path]:
    """Returns the rows copied, and the folder where the old database was set aside."""
    folder = settings.MINES_DATA_DIR
    if connection.vendor != "postgresql":
        raise CommandError("Set DATABASE_URL to the empty PostgreSQL database to move to.")
    if not embedded.database_file(folder).exists():
        raise CommandError(f"There is no embedded database in {folder}. Is MINES_DATA_DIR right?")
    with embedded.claim_folder(alone=True), one_at_a_time():
        embedded.run_on(folder, "prepare")
        migrate()
        if User.objects.exists():
            raise CommandError("That PostgreSQL database has accounts already. Use an empty one.")
        rows = _copy_everything(folder)
        # Left in place, it could deal from seeds that PostgreSQL has since revealed.
        aside = folder / "transferred"
        with datafolder.writing_in(aside):
            for file in embedded.database_files(folder):
                datafolder.move_durably(file, aside / file.name)
    return rows, aside


def _copy_everything(folder: Path) -> int:
    source = {DEFAULT_DB_ALIAS: environment.sqlite_database(folder)}
    connections.settings[_SOURCE] = connections.configure_settings(source)[DEFAULT_DB_ALIAS]
    models = [
        model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy
    ]
    tables = [model._meta.db_table for model in models]
    try:
        with triggers.lifted(), connection.cursor() as cursor:
            # Migrating made permissions and groups, whose ids may differ from the source's.
            for statement in connection.ops.sql_flush(no_style(), tables):
                cursor.execute(statement)
            rows = sum(map(_copy_table, models))
            for statement in connection.ops.sequence_reset_sql(no_style(), models):
                cursor.execute(statement)
            cursor.execute("ANALYZE")
    finally:
        connections[_SOURCE].close()
    return rows


def _copy_table(model: type[Model]) -> int:
    fields, quote = model._meta.concrete_fields, connection.ops.quote_name
    columns = ", ".join(quote(field.column or "") for field in fields)
    rows = model._base_manager.using(_SOURCE).order_by("pk")
    target, copied = connections[DEFAULT_DB_ALIAS], 0
    with (
        connection.wrap_database_errors,
        connection.cursor() as cursor,
        cursor.copy(f"COPY {quote(model._meta.db_table)} ({columns}) FROM STDIN") as copy,
    ):
        for row in rows.values_list(*[field.attname for field in fields]).iterator():
            pairs = zip(fields, row, strict=True)
            copy.write_row([field.get_db_prep_save(value, target) for field, value in pairs])
            copied += 1
    return copied
