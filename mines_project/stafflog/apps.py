from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in, user_login_failed


class StaffLogConfig(AppConfig):
    name = "mines_project.stafflog"
    verbose_name = "Staff log"

    def ready(self) -> None:
        from mines_project.lib import triggers
        from mines_project.stafflog import guards, sign_ins

        triggers.register(guards.GUARDS)
        user_logged_in.connect(sign_ins.on_sign_in)
        user_login_failed.connect(sign_ins.on_wrong_password)
