from django.apps import AppConfig
from django.db.models.signals import post_migrate


class WalletsConfig(AppConfig):
    name = "wallets"

    def ready(self) -> None:
        from mines_project.lib import triggers
        from wallets import guards

        triggers.register(guards.GUARDS)
        post_migrate.connect(triggers.install_after_migrations, sender=self)
