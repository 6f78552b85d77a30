from django.conf import settings

from mines_project.statements.models import ServerKey


def public_keys() -> list[str]:
    """Every key that has signed for this database, in hex, from the one in use back."""
    adopted = ServerKey.objects.order_by("-pk").values_list("public_key", flat=True)
    return list(dict.fromkeys([settings.MINES_KEYS.public_key.hex(), *adopted]))
