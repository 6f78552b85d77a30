"""What contests do when an account changes. `apps` connects these to the accounts' signals."""

from typing import Any

from django.utils import timezone

from mines_project.accounts.models import User
from mines_project.contests import joining


def guest_saved(*, user: User, **kwargs: Any) -> None:
    joining.rank_saved_guest(user, timezone.now())


def account_closed(*, user: User, **kwargs: Any) -> None:
    joining.forget_nicknames(user.pk)
