"""All that the admin can change. Each action is logged in the transaction that does it."""

from django.contrib.admin.models import ADDITION, CHANGE, DELETION, LogEntry
from django.contrib.auth.models import Group
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.db.models import Model

from mines_project.accounts.models import User
from mines_project.audit.models import AuditRun
from mines_project.audit.runs import request_audit
from mines_project.backoffice.roles import AUDITOR_GROUP, Role, role_of_user
from rounds.games import Game
from rounds.models import PausedGame


class ActionRefused(Exception):
    """Nothing has changed, and the message says why."""


@transaction.atomic
def add_user(user: User, *, role: Role, by: User) -> None:
    user.save()
    _give_role(user, role)
    _log(by, user, ADDITION, f"Added as {role.value}")


@transaction.atomic
def set_suspended(user_id: int, *, suspended: bool, reason: str, by: User) -> None:
    user = _lock_another(user_id, by=by)
    if user.is_active == suspended:
        user.is_active = not suspended
        user.save(update_fields=["is_active"])
        _log(by, user, CHANGE, "Suspended" if suspended else "Reinstated", reason)


@transaction.atomic
def set_role(user_id: int, *, role: Role, by: User) -> None:
    user = _lock_another(user_id, by=by)
    before = User.objects.values_list(role_of_user(), flat=True).get(pk=user_id)
    if before != role:
        _give_role(user, role)
        _log(by, user, CHANGE, f"Changed from {before} to {role.value}")


@transaction.atomic
def set_password(user_id: int, *, password: str, by: User) -> None:
    user = _lock_another(user_id, by=by)
    user.set_password(password)
    user.save(update_fields=["password"])
    _log(by, user, CHANGE, "Given a new password")


@transaction.atomic
def pause(game: Game, *, reason: str, by: User) -> None:
    paused, is_new = PausedGame.objects.get_or_create(game=game.id)
    if is_new:
        _log(by, paused, ADDITION, "Paused", reason)


@transaction.atomic
def resume(game: Game, *, reason: str, by: User) -> None:
    deleted, _ = PausedGame.objects.filter(game=game.id).delete()
    if deleted:
        _log(by, PausedGame(game=game.id), DELETION, "Resumed", reason)


@transaction.atomic
def start_audit(*, by: User) -> AuditRun:
    run = request_audit()
    _log(by, run, ADDITION, "Requested")
    return run


def _lock_another(user_id: int, *, by: User) -> User:
    """The lock keeps an account from being closed between the check and the change."""
    user = User.objects.select_for_update(no_key=True).get(pk=user_id)
    if user.closed_at:
        raise ActionRefused("This account was closed by its owner, and cannot be changed.")
    if user == by:
        raise ActionRefused("You cannot do this to your own account. Ask another operator.")
    return user


def _give_role(user: User, role: Role) -> None:
    user.is_staff, user.is_superuser = role != Role.PLAYER, role == Role.OPERATOR
    user.save(update_fields=["is_staff", "is_superuser"])
    user.groups.set(Group.objects.filter(name=AUDITOR_GROUP) if role == Role.AUDITOR else [])


def _log(by: User, subject: Model, flag: int, what: str, reason: str = "") -> None:
    LogEntry.objects.create(
        user=by,
        content_type=ContentType.objects.get_for_model(subject),
        object_id=str(subject.pk),
        # A name kept here would outlive the closing of its account.
        object_repr=f"Account {subject.pk}" if isinstance(subject, User) else str(subject),
        action_flag=flag,
        change_message=f"{what}: {reason}" if reason else what,
    )
