"""Each version of a game has its own stakes, so the table no longer lists them."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("rounds", "0001_initial")]

    operations = [
        migrations.RemoveConstraint(model_name="round", name="round_terms_allowed"),
        migrations.AddConstraint(
            model_name="round",
            constraint=models.CheckConstraint(
                condition=models.Q(("mines__gte", 1), ("stake__gte", 1)), name="round_terms_allowed"
            ),
        ),
    ]
