from typing import Any

from drf_spectacular.authentication import SessionScheme
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from rest_framework import serializers
from rest_framework.request import Request

from mines_project.accounts.authentication import BearerAuthentication, LoginAuthentication
from mines_project.accounts.models import User
from mines_project.lib.api.inputs import Text
from mines_project.lib.api.pagination import NewestFirst


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = BearerAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class LoginScheme(SessionScheme):  # type: ignore[no-untyped-call]
    target_class = LoginAuthentication  # type: ignore[assignment]


class TrimmedText(Text):
    """Without the spaces around it, as a form reads it."""

    def to_internal_value(self, data: Any) -> str:
        return super().to_internal_value(data).strip()


class CredentialsSerializer(serializers.Serializer[Any]):
    username = TrimmedText(max_length=150)
    password = Text(max_length=1024)


class TokenSerializer(serializers.Serializer[Any]):
    token = serializers.CharField(help_text="Shown this once.")


class NewestIdFirst(NewestFirst):
    ordering = "-id"


def caller(request: Request) -> User:
    """The whole row, of which authentication may have read only the id."""
    return User.objects.get(pk=request.user.pk or 0)
