from django.apps import AppConfig


class ContestsConfig(AppConfig):
    name = "mines_project.contests"

    def ready(self) -> None:
        from mines_project.accounts import signals
        from mines_project.contests import guards, receivers, turns
        from mines_project.lib import triggers
        from rounds import contest_hooks

        triggers.register(guards.GUARDS)
        contest_hooks.register(turns)
        signals.guest_saved.connect(receivers.guest_saved)
        signals.account_closed.connect(receivers.account_closed)
