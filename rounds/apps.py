from django.apps import AppConfig


class RoundsConfig(AppConfig):
    name = "rounds"

    def ready(self) -> None:
        from mines_project.lib import triggers
        from rounds import guards

        triggers.register(guards.GUARDS)
