from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("rounds", "0002_stakes_by_version"),
        ("wallets", "0001_initial"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="round",
            index=models.Index(fields=["wallet", "game", "sequence"], name="round_by_game"),
        ),
    ]
