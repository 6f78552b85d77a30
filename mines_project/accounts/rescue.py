"""What an operator does for someone who is locked out. `by` is None in a shell."""

from django.db import transaction
from django.utils import timezone

from mines_project.accounts import attempts
from mines_project.accounts.models import SecondFactor, User
from mines_project.stafflog.models import Kind
from mines_project.stafflog.recording import record


@transaction.atomic
def lift_lock(user: User, *, by: User | None) -> bool:
    """Returns whether there was one."""
    if attempts.locked_until(user, now=timezone.now()) is None:
        return False
    attempts.forget_attempts(user)
    record(Kind.ACCOUNT, "Lifted a sign-in lock", by=by, account=user)
    return True


@transaction.atomic
def remove_second_factor(user: User, *, by: User | None) -> bool:
    """Returns whether there was one."""
    if not SecondFactor.objects.filter(user=user).delete()[0]:
        return False
    record(Kind.ACCOUNT, "Removed the second factor", by=by, account=user)
    return True
