from django.apps import AppConfig


class AuditConfig(AppConfig):
    name = "mines_project.audit"

    def ready(self) -> None:
        from mines_project.audit.metrics import AuditMetrics
        from mines_project.web.metrics import add_collector

        add_collector(AuditMetrics())
