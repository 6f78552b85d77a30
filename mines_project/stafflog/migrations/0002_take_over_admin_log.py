"""Starts the chain with the entries of Django's admin log, which is no longer written."""

from typing import Any

from django.db import migrations

from mines_project.lib.text import timestamp
from mines_project.stafflog.chain import BEFORE_FIRST_ACT, ActRecord

_KINDS = {"user": "account", "pausedgame": "game", "auditrun": "audit"}


def take_over(apps: Any, schema_editor: Any) -> None:
    using = schema_editor.connection.alias
    entries = apps.get_model("admin.LogEntry").objects.using(using)
    acts = apps.get_model("stafflog.StaffAct").objects.using(using)
    number, last_hash = 0, BEFORE_FIRST_ACT
    for number, entry in enumerate(entries.select_related("content_type").order_by("pk"), 1):
        kind = _KINDS.get(entry.content_type and entry.content_type.model, "other")
        is_of_account = kind == "account" and (entry.object_id or "").isdecimal()
        act = ActRecord(
            id=number,
            at=timestamp(entry.action_time),
            kind=kind,
            actor=entry.user_id,
            account=int(entry.object_id) if is_of_account else None,
            subject="" if is_of_account else entry.object_repr,
            message=entry.change_message,
        )
        last_hash = act.hash_after(last_hash)
        acts.create(
            id=number,
            at=entry.action_time,
            kind=kind,
            actor_id=act.actor,
            account_id=act.account,
            subject=act.subject,
            message=act.message,
            hash=last_hash,
        )
    apps.get_model("stafflog.LogHead").objects.using(using).create(pk=1, act=number, hash=last_hash)


class Migration(migrations.Migration):
    dependencies = [
        ("stafflog", "0001_initial"),
        ("admin", "0003_logentry_add_action_flag_choices"),
        ("contenttypes", "0002_remove_content_type_name"),
    ]

    operations = [migrations.RunPython(take_over, migrations.RunPython.noop)]
