from typing import Any, NamedTuple, cast

from django.utils import timezone
from rest_framework.authentication import BaseAuthentication, SessionAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from mines_project.accounts.models import User
from mines_project.accounts.sessions import SessionStore
from mines_project.accounts.sql import find_login, find_token_owner
from mines_project.accounts.tokens import hash_token
from mines_project.lib.sql import stored

MOST_CHECKED_LOGINS = 5000


class BearerAuthentication(BaseAuthentication):
    """Nothing is cached, so revoking a token or suspending its owner holds at once everywhere.

    `request.auth` is the token's id.
    """

    def authenticate(self, request: Request) -> tuple[User, int] | None:
        scheme, _, token = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        owner = find_token_owner(hash_token(token.strip()))
        if owner is None:
            raise AuthenticationFailed(
                "This token is unknown or revoked. POST tokens/ for another."
            )
        if not owner.is_active:
            raise AuthenticationFailed("This account is suspended. Ask the operator.")
        # Moves need only the id.
        return stored(User, {"id": owner.user_id}), owner.token_id

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class _CheckedLogin(NamedTuple):
    """All that Django's check of a login depends on."""

    user_id: int
    password_hash: str
    session_data: str | None


_checked_logins: dict[str | None, _CheckedLogin] = {}


class LoginAuthentication(SessionAuthentication):
    """Django checks a login with two queries and two signatures, so this has it do that once.

    Every later request reads the session and its owner in one query. If either has changed, Django
    checks again, so signing out, a new password or a suspension holds at once everywhere.
    """

    def authenticate(self, request: Request) -> tuple[Any, None] | None:
        session = cast(SessionStore, request.session)
        if user := _owner_if_unchanged(session.session_key):
            self.enforce_csrf(request)
            return user, None
        if (authenticated := super().authenticate(request)) is None:
            return None
        if len(_checked_logins) >= MOST_CHECKED_LOGINS:
            _checked_logins.clear()
        owner = authenticated[0]
        checked = _CheckedLogin(owner.pk, owner.password, session.loaded_data)
        _checked_logins[session.session_key] = checked
        return owner, None


def _owner_if_unchanged(session_key: str | None) -> User | None:
    if session_key is None or (checked := _checked_logins.get(session_key)) is None:
        return None
    if (login := find_login(session_key, user_id=checked.user_id, now=timezone.now())) is None:
        return None
    user, session_data = login
    return user if user.is_active and checked == (user.pk, user.password, session_data) else None
