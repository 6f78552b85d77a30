import hashlib
import secrets

from django.core.exceptions import PermissionDenied
from django.db import transaction

from mines_project.accounts import attempts
from mines_project.accounts.models import Token, User
from mines_project.stafflog.models import Kind
from mines_project.stafflog.recording import record

PREFIX = "mines_"


def issue_token(user: User, *, name: str = "") -> str:
    """Return the token itself, which can never be shown again."""
    token = PREFIX + secrets.token_urlsafe(32)
    Token.objects.create(user=user, name=name, hash=hash_token(token))
    return token


@transaction.atomic
def request_token(user: User, *, name: str = "") -> str:
    """`issue_token` when the player asks. Raises PermissionDenied or Throttled."""
    if user.is_guest:
        raise PermissionDenied("A guest has no tokens. Save your account first.")
    attempts.charge([attempts.TOKENS_BY_ACCOUNT.of(user.pk)])
    token = issue_token(user, name=name)
    if user.is_staff:
        record(Kind.TOKEN, "Made a player’s token", by=user, account=user)
    return token


def hash_token(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
