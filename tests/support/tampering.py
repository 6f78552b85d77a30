from django.db import connection

from mines_project.lib import triggers


def behind_the_back(sql, *params):
    """Run SQL as someone with the database's keys would: triggers off, then on again."""
    if connection.vendor == "postgresql" and connection.in_atomic_block:
        connection.check_constraints()
    with triggers.lifted(), connection.cursor() as cursor:
        cursor.execute(sql, params)
        assert cursor.rowcount > 0, "The tampering changed nothing."
