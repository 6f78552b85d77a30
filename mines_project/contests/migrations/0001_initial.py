import uuid

import django.db.models.deletion
from django.db import migrations, models

import rounds.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("wallets", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Contest",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("day", models.DateField(null=True, unique=True)),
                ("title", models.CharField(max_length=100)),
                ("title_hidden", models.BooleanField(default=False)),
                ("game", models.CharField(choices=rounds.models.game_choices, max_length=20)),
                ("rounds", models.SmallIntegerField()),
                (
                    "mines",
                    models.SmallIntegerField(
                        help_text="Null where each player chooses.", null=True
                    ),
                ),
                ("starts_at", models.DateTimeField()),
                (
                    "ends_at",
                    models.DateTimeField(help_text="Brought forward if the host ends it early."),
                ),
                (
                    "finished",
                    models.BooleanField(default=False, help_text="Its standings are final."),
                ),
                ("created_at", models.DateTimeField()),
                (
                    "request_key",
                    models.UUIDField(help_text="From an idempotency key.", null=True, unique=True),
                ),
                (
                    "request_hash",
                    models.CharField(
                        blank=True, help_text="Of what that key asked.", max_length=64
                    ),
                ),
                (
                    "host",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="hosted_contests",
                        to="wallets.wallet",
                    ),
                ),
            ],
            options={
                "default_permissions": ["view"],
            },
        ),
        migrations.CreateModel(
            name="Entrant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "number",
                    models.IntegerField(
                        help_text="Counts the contest's entrants from 1, as they join."
                    ),
                ),
                (
                    "nickname",
                    models.TextField(blank=True, help_text="Empty once the account is closed."),
                ),
                (
                    "folded_nickname",
                    models.TextField(help_text="Null once the name is free again.", null=True),
                ),
                ("chose_nickname", models.BooleanField(default=False)),
                ("joined_at", models.DateTimeField()),
                ("removed", models.BooleanField(default=False)),
                (
                    "ranked",
                    models.BooleanField(
                        help_text="False if removed, or a guest in a daily contest."
                    ),
                ),
                (
                    "final",
                    models.BooleanField(
                        default=False,
                        help_text="The contest has finished. A settlement sees this as it locks.",
                    ),
                ),
                (
                    "points",
                    models.TextField(default="0", help_text="An exact fraction, in lowest terms."),
                ),
                ("sort_key", models.CharField(max_length=80)),
                ("rounds_played", models.SmallIntegerField(default=0)),
                (
                    "scored_at",
                    models.DateTimeField(help_text="When a round last counted.", null=True),
                ),
                (
                    "contest",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="entrants",
                        to="contests.contest",
                    ),
                ),
                (
                    "wallet",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="entrants",
                        to="wallets.wallet",
                    ),
                ),
            ],
            options={
                "default_permissions": ["view"],
            },
        ),
        migrations.AddIndex(
            model_name="contest",
            index=models.Index(fields=["host", "finished"], name="contest_by_host"),
        ),
        migrations.AddIndex(
            model_name="contest",
            index=models.Index(fields=["created_at", "id"], name="contest_by_time"),
        ),
        migrations.AddConstraint(
            model_name="contest",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("day__isnull", False), ("host", None)),
                    models.Q(("day", None), ("host__isnull", False)),
                    _connector="OR",
                ),
                name="contest_hosted_or_daily",
            ),
        ),
        migrations.AddConstraint(
            model_name="contest",
            constraint=models.CheckConstraint(
                condition=models.Q(("rounds__gte", 1), ("starts_at__lte", models.F("ends_at"))),
                name="contest_terms_allowed",
            ),
        ),
        migrations.AddIndex(
            model_name="entrant",
            index=models.Index(
                condition=models.Q(("ranked", True)),
                fields=["contest", "-sort_key", "number"],
                name="entrant_standings",
            ),
        ),
        migrations.AddConstraint(
            model_name="entrant",
            constraint=models.UniqueConstraint(fields=("wallet", "contest"), name="entrant_once"),
        ),
        migrations.AddConstraint(
            model_name="entrant",
            constraint=models.UniqueConstraint(
                fields=("contest", "number"), name="entrant_number_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="entrant",
            constraint=models.UniqueConstraint(
                fields=("contest", "folded_nickname"), name="entrant_nickname_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="entrant",
            constraint=models.CheckConstraint(
                condition=models.Q(("ranked", True), ("removed", True), _negated=True),
                name="entrant_unranked_if_removed",
            ),
        ),
    ]
