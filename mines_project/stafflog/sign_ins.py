"""Logs the sign-ins of staff, whichever form they use. Players' sign-ins are not logged."""

from datetime import timedelta
from typing import Any

from django.contrib.auth import get_user_model
from django.contrib.auth.models import AbstractUser
from django.utils import timezone

from mines_project.stafflog.models import Kind, StaffAct
from mines_project.stafflog.recording import record

# Anyone can fail to sign in, and the log can never be pruned.
FAILURES_LOGGED_PER_HOUR = 20


def record_failure(user: AbstractUser, message: str) -> None:
    """Does nothing for a player."""
    if not user.is_staff:
        return
    now = timezone.now()
    recent = StaffAct.objects.filter(at__range=(now - timedelta(hours=1), now))
    earlier = recent.filter(kind=Kind.SIGN_IN_FAILED, account=user.pk).count()
    if earlier == FAILURES_LOGGED_PER_HOUR - 1:
        message += f". Only {FAILURES_LOGGED_PER_HOUR} failures an hour are logged"
    if earlier < FAILURES_LOGGED_PER_HOUR:
        record(Kind.SIGN_IN_FAILED, message, by=None, account=user)


def on_sign_in(*, user: AbstractUser, **kwargs: Any) -> None:
    if user.is_staff:
        record(Kind.SIGN_IN, "Signed in", by=user)


def on_wrong_password(*, credentials: dict[str, Any], **kwargs: Any) -> None:
    users = get_user_model()
    try:
        user = users.objects.get_by_natural_key(credentials.get("username"))
    except users.DoesNotExist:
        return
    record_failure(user, "Failed to sign in")
