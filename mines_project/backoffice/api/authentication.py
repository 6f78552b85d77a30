from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed, PermissionDenied
from rest_framework.request import Request

from mines_project.accounts.models import Token, User
from mines_project.accounts.tokens import hash_token
from mines_project.backoffice.auditor_tokens import find_auditor_token, may_audit
from mines_project.backoffice.models import AuditorToken
from mines_project.stafflog.models import Kind
from mines_project.stafflog.recording import record_daily

_HOW = "Make one in the admin, under Audit tokens, or with `mines token NAME --auditor`."


class AuditorAuthentication(BaseAuthentication):
    """The role is read at each call, so a token ends with it however it was taken away."""

    def authenticate(self, request: Request) -> tuple[User, AuditorToken]:
        scheme, _, given = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() != "bearer":
            raise AuthenticationFailed(f"Send an audit token as `Authorization: Bearer`. {_HOW}")
        if (token := find_auditor_token(given.strip())) is None:
            if Token.objects.filter(hash=hash_token(given.strip())).exists():
                raise PermissionDenied(f"This is a player's token, not an audit token. {_HOW}")
            raise AuthenticationFailed(f"This audit token is unknown or has ended. {_HOW}")
        if not may_audit(token.user_id):
            raise AuthenticationFailed("This token's owner is suspended, or no longer an auditor.")
        record_daily(Kind.TOKEN_USE, "Used an audit token", by=token.user, subject=str(token))
        return token.user, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class AuditorScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = AuditorAuthentication
    name = "auditToken"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": _HOW}
