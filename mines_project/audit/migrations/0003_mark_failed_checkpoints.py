"""Marks the earlier audits that a checkpoint failed, so that they are not shown as mended."""

from typing import Any

from django.db import migrations
from django.db.models import Count


def mark(apps: Any, schema_editor: Any) -> None:
    using = schema_editor.connection.alias
    runs = apps.get_model("audit.AuditRun").objects.using(using)
    findings = apps.get_model("audit.Finding").objects.using(using)
    of_checkpoints = findings.filter(what__endswith="seen by the checkpoint")
    for run_id, count in list(of_checkpoints.values_list("run").annotate(Count("pk"))):
        runs.filter(pk=run_id).update(against="a checkpoint", against_findings=count)


class Migration(migrations.Migration):
    dependencies = [("audit", "0002_alerts_and_kept_files")]

    operations = [migrations.RunPython(mark, migrations.RunPython.noop)]
