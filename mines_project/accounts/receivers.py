from typing import Any

from django.dispatch import receiver

from mines_project.accounts.models import User
from mines_project.accounts.signals import credentials_changed


@receiver(credentials_changed)
def end_old_access(user: User, **signal: Any) -> None:
    # Whoever knew the old password may have made tokens with it.
    user.tokens.all().delete()
