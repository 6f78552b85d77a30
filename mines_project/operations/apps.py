from django.apps import AppConfig
from django.conf import settings
from django.db.backends.signals import connection_created


class OperationsConfig(AppConfig):
    name = "mines_project.operations"

    def ready(self) -> None:
        from mines_project.operations import postgresql, recovery

        connection_created.connect(postgresql.set_up_session)
        # Here, because no process may open the database or the keys while they are half moved.
        recovery.recover(settings.MINES_DATA_DIR)
