"""Who may do what. An operator is a superuser, and an auditor is staff in the Auditor group."""

from typing import Any

from django.apps import apps as installed_apps
from django.apps.registry import Apps
from django.db import models
from django.db.models import Exists, OuterRef, Q

from mines_project.accounts.models import User

AUDITOR_GROUP = "Auditor"

_AUDITORS_SEE = {
    "accounts": ["invitation", "user"],
    "audit": ["alert", "auditrun", "finding"],
    "backoffice": ["auditortoken"],
    "contests": ["contest"],
    "rounds": ["round", "seedpair", "supporttable", "pausedgame"],
    "stafflog": ["staffact"],
    "wallets": ["wallet", "ledgerentry"],
}


class Role(models.TextChoices):
    PLAYER = "player"
    AUDITOR = "auditor"
    OPERATOR = "operator"


def role_of_user() -> models.Case:
    """A user's role, as an expression."""
    groups = User.groups.through.objects.filter(user=OuterRef("pk"), group__name=AUDITOR_GROUP)
    return models.Case(
        models.When(is_staff=True, is_superuser=True, then=models.Value(Role.OPERATOR.value)),
        models.When(Q(Exists(groups), is_staff=True), then=models.Value(Role.AUDITOR.value)),
        default=models.Value(Role.PLAYER.value),
    )


def create_auditor_group(*, using: str, apps: Apps = installed_apps, **kwargs: Any) -> None:
    try:
        group, permission = apps.get_model("auth.Group"), apps.get_model("auth.Permission")
    except LookupError:
        return  # Migrations have stopped short of auth's tables.
    seen = Q()
    for app, names in _AUDITORS_SEE.items():
        seen |= Q(content_type__app_label=app, codename__in=[f"view_{name}" for name in names])
    auditors, _ = group.objects.using(using).get_or_create(name=AUDITOR_GROUP)
    auditors.permissions.set(permission.objects.using(using).filter(seen))
