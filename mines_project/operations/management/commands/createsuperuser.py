from typing import Any

from django.contrib.auth.management.commands import createsuperuser

from mines_project.operations.preparation import prepare_database


class Command(createsuperuser.Command):
    help = "Makes an operator, setting the database up first if it is new."
    requires_migrations_checks = False

    def handle(self, *args: Any, **options: Any) -> None:
        prepare_database()
        super().handle(*args, **options)
