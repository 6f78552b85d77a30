from typing import Any

from django.db import migrations

from mines_project.accounts.names import skeletons


def fill_skeletons(apps: Any, schema_editor: Any) -> None:
    users = apps.get_model("accounts", "User").objects.using(schema_editor.connection.alias)
    for pk, name in list(users.values_list("pk", "username")):
        skeleton, folded_skeleton = skeletons(name)
        users.filter(pk=pk).update(skeleton=skeleton, folded_skeleton=folded_skeleton)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_guests_invitations_second_factor")]

    operations = [migrations.RunPython(fill_skeletons, migrations.RunPython.noop)]
