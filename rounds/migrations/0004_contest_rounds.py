from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("rounds", "0003_rounds_by_game"),
        ("wallets", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="round",
            name="contest",
            field=models.UUIDField(help_text="The contest that it was started in.", null=True),
        ),
        migrations.AddField(
            model_name="round",
            name="contest_key",
            field=models.UUIDField(
                help_text="Of a contest round: the id that its idempotency key would give.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="round",
            name="scored",
            field=models.BooleanField(
                help_text="Of a contest round: whether it ended in time. Null if open or voided.",
                null=True,
            ),
        ),
        migrations.AddIndex(
            model_name="round",
            index=models.Index(
                condition=models.Q(("contest__isnull", False)),
                fields=["wallet", "contest"],
                name="round_by_contest",
            ),
        ),
        migrations.AddIndex(
            model_name="seedpair",
            index=models.Index(
                condition=models.Q(("origin", "reseed")), fields=["created_at"], name="pair_reseeds"
            ),
        ),
        migrations.AddConstraint(
            model_name="round",
            constraint=models.UniqueConstraint(
                condition=models.Q(("contest_key__isnull", False)),
                fields=("contest_key",),
                name="round_contest_key_once",
            ),
        ),
    ]
