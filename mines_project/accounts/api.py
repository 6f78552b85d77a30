from typing import Any

from django.contrib.auth import authenticate
from django.http import HttpResponse
from django.urls import path
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from mines_project.accounts.authentication import BearerAuthentication
from mines_project.accounts.models import Token, User
from mines_project.accounts.signup import sign_up
from mines_project.accounts.tokens import issue_token
from mines_project.lib.addresses import client_network
from mines_project.lib.api.inputs import Text, read
from mines_project.lib.api.views import PublicView
from mines_project.web.api.problems import problem


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = BearerAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class CredentialsSerializer(serializers.Serializer[Any]):
    username = Text(max_length=150)
    password = Text(max_length=1024)


class NewTokenSerializer(CredentialsSerializer):
    name = Text(
        max_length=60, default="", allow_blank=True, help_text="Shown on your account page."
    )


class TokenSerializer(serializers.Serializer[Any]):
    token = serializers.CharField(help_text="Shown this once.")


class AccountSerializer(TokenSerializer):
    username = serializers.CharField()


@extend_schema(tags=["accounts"])
class AccountsView(PublicView):
    problem_statuses = (403,)

    @extend_schema(
        operation_id="sign_up",
        summary="Sign up",
        request=CredentialsSerializer,
        responses={201: AccountSerializer},
    )
    def post(self, request: Request) -> Response:
        user = sign_up(**read(CredentialsSerializer, request.data), address=client_network(request))
        return Response({"username": user.username, "token": issue_token(user)}, status=201)


@extend_schema(tags=["accounts"])
class TokensView(PublicView):
    problem_statuses = (401,)

    @extend_schema(
        operation_id="create_token",
        summary="Get a token",
        request=NewTokenSerializer,
        responses={201: TokenSerializer},
    )
    def post(self, request: Request) -> HttpResponse:
        given = read(NewTokenSerializer, request.data)
        user = authenticate(request, username=given["username"], password=given["password"])
        if not isinstance(user, User):
            return problem(401, "The name or password is wrong, or the account is suspended.")
        return Response({"token": issue_token(user, name=given["name"])}, status=201)


@extend_schema(tags=["accounts"])
class CurrentTokenView(APIView):
    @extend_schema(operation_id="revoke_token", summary="Revoke this token", responses={204: None})
    def delete(self, request: Request) -> Response:
        if not isinstance(request.auth, int):
            raise PermissionDenied("Send the token to revoke as `Authorization: Bearer TOKEN`.")
        Token.objects.filter(pk=request.auth).delete()
        return Response(status=204)


urlpatterns = [
    path("accounts/", AccountsView.as_view(), name="accounts"),
    path("tokens/", TokensView.as_view(), name="tokens"),
    path("tokens/current/", CurrentTokenView.as_view(), name="current-token"),
]
