import uuid

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("audit", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Alert",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "uuid",
                    models.UUIDField(
                        default=uuid.uuid4, help_text="Lets a receiver drop a repeat."
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("unsound", "The books are unsound"),
                            ("sound", "The latest audit is sound"),
                            ("overdue", "The audit is overdue"),
                            ("resumed", "Audits are running again"),
                            ("test", "Test alert"),
                        ],
                        max_length=7,
                    ),
                ),
                ("text", models.TextField()),
                ("raised_at", models.DateTimeField()),
                (
                    "is_addressed",
                    models.BooleanField(
                        default=False, help_text="Whether a worker has made its deliveries."
                    ),
                ),
            ],
            options={
                "default_permissions": ["view"],
            },
        ),
        migrations.CreateModel(
            name="AlertDelivery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "channel",
                    models.CharField(
                        choices=[("webhook", "Webhook"), ("mail", "Mail")], max_length=7
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[("pending", "Pending"), ("sent", "Sent"), ("failed", "Failed")],
                        db_index=True,
                        default="pending",
                        max_length=7,
                    ),
                ),
                ("attempts", models.IntegerField(default=0)),
                ("error", models.TextField(default="", help_text="Why the last attempt failed.")),
                (
                    "due_at",
                    models.DateTimeField(help_text="Of the next attempt, while it is pending."),
                ),
                ("sent_at", models.DateTimeField(null=True)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="AuditState",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("runs_finished", models.BigIntegerField(default=0)),
                (
                    "is_unsound",
                    models.BooleanField(default=False, help_text="As the last alert told it."),
                ),
                (
                    "is_overdue",
                    models.BooleanField(default=False, help_text="As the last alert told it."),
                ),
                (
                    "last_act",
                    models.BigIntegerField(
                        default=0, help_text="Of the staff log, when last sound."
                    ),
                ),
                ("last_act_hash", models.CharField(default="", max_length=64)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="UploadedFile",
            fields=[
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="upload",
                        serialize=False,
                        to="audit.auditrun",
                    ),
                ),
                ("compressed", models.BinaryField()),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.AddField(
            model_name="auditrun",
            name="against",
            field=models.TextField(
                default="", help_text="The files that it was also checked against."
            ),
        ),
        migrations.AddField(
            model_name="auditrun",
            name="against_findings",
            field=models.BigIntegerField(
                default=0, help_text="Of its findings, those that only these files can show."
            ),
        ),
        migrations.AddField(
            model_name="auditrun",
            name="finish_order",
            field=models.BigIntegerField(
                default=0, help_text="Counts runs as they finish, which no clock can disturb."
            ),
        ),
        migrations.AddField(
            model_name="auditrun",
            name="notes",
            field=models.JSONField(default=list, help_text="Worth knowing, but no fault."),
        ),
        migrations.AddField(
            model_name="finding",
            name="act",
            field=models.BigIntegerField(help_text="Its number in the staff log.", null=True),
        ),
        migrations.AddIndex(
            model_name="auditrun",
            index=models.Index(fields=["finish_order", "id"], name="run_by_finish_order"),
        ),
        migrations.AddField(
            model_name="alert",
            name="run",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="alerts",
                to="audit.auditrun",
            ),
        ),
        migrations.AddField(
            model_name="alertdelivery",
            name="alert",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="deliveries",
                to="audit.alert",
            ),
        ),
        migrations.AddIndex(
            model_name="alert",
            index=models.Index(
                condition=models.Q(("is_addressed", False)), fields=["id"], name="alert_unaddressed"
            ),
        ),
    ]
