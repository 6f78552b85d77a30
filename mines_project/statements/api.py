from typing import Any

from django.http import StreamingHttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from mines_project.keys import key_id
from mines_project.lib.api.fields import hash_field
from mines_project.lib.api.views import PublicView
from mines_project.statements.export import MEDIA_TYPE, statement_download
from mines_project.statements.selectors import public_keys
from wallets.api.views import wallet_id_of

ANY_FILE = "application/octet-stream"


class KeySerializer(serializers.Serializer[Any]):
    id = serializers.CharField(help_text="The `key_id` of what it signs.")
    algorithm = serializers.CharField(help_text="Always `Ed25519`.")
    public_key = hash_field("In hex. `mines verify --key` takes it.")


@extend_schema(tags=["statements"])
class StatementView(APIView):
    throttle_scope = "exports"

    def perform_content_negotiation(
        self, request: Request, force: bool = False
    ) -> tuple[BaseRenderer, str]:
        # JSON Lines goes by half a dozen names, and there is nothing else to offer.
        return super().perform_content_negotiation(request, force=True)

    @extend_schema(
        operation_id="download_statement",
        summary="Your whole history, signed",
        description="Every seed pair, round and entry. `mines verify` checks it offline.",
        # Generated clients take the first type, and know only that one as a file.
        responses={
            (200, media_type): OpenApiResponse(OpenApiTypes.BINARY, "JSON Lines")
            for media_type in (ANY_FILE, MEDIA_TYPE)
        },
    )
    def get(self, request: Request) -> StreamingHttpResponse:
        response = statement_download(wallet_id_of(request))
        if request.get_preferred_type([MEDIA_TYPE, ANY_FILE]) == ANY_FILE:
            response["Content-Type"] = ANY_FILE
        return response


@extend_schema(tags=["statements"])
class KeysView(PublicView):
    @extend_schema(
        operation_id="list_keys",
        summary="The keys that sign statements, newest first",
        responses=KeySerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        return Response(
            [
                {"id": key_id(bytes.fromhex(key)), "algorithm": "Ed25519", "public_key": key}
                for key in public_keys()
            ]
        )


urlpatterns = [
    path("statement/", StatementView.as_view(), name="statement"),
    path("keys/", KeysView.as_view(), name="keys"),
]
