from importlib import import_module

from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "mines_project.accounts"

    def ready(self) -> None:
        import_module(f"{self.name}.receivers")
