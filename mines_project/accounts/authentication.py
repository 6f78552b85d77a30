from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from mines_project.accounts.models import User
from mines_project.accounts.sql import find_token_owner
from mines_project.accounts.tokens import hash_token
from mines_project.lib.sql import stored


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
