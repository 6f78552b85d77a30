from django.apps import AppConfig


class SharingConfig(AppConfig):
    name = "mines_project.sharing"

    def ready(self) -> None:
        from mines_project.accounts.signals import account_closed
        from mines_project.sharing.links import withdraw_all_links

        account_closed.connect(withdraw_all_links)
