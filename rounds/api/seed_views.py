from typing import Any

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from mines_project.lib.api.inputs import read
from mines_project.lib.api.pagination import NewestFirst
from rounds import seeds
from rounds.api import inputs, schema
from rounds.api.documents import current_pair_document, revealed_pair_document
from rounds.selectors import active_pair, pairs_of
from wallets.api.views import wallet_id_of


class NewestPairFirst(NewestFirst):
    ordering = "-number"


@extend_schema(tags=["seeds"])
class CurrentPairView(APIView):
    @extend_schema(
        operation_id="get_current_seeds",
        summary="The commitments, client seed and nonce of your next round",
        responses=schema.CurrentPairSerializer,
    )
    def get(self, request: Request) -> Response:
        return Response(current_pair_document(active_pair(wallet_id_of(request))))


@extend_schema(tags=["seeds"])
class RotateView(APIView):
    @extend_schema(
        operation_id="rotate_seeds",
        summary="Reveal the active server seed and promote the next",
        request=inputs.RotateSerializer,
        responses=schema.RotationSerializer,
    )
    def post(self, request: Request) -> Response:
        wallet_id = wallet_id_of(request)
        chosen = read(inputs.RotateSerializer, request.data)
        number = seeds.rotate(wallet_id=wallet_id, now=timezone.now(), **chosen).number
        old, new = pairs_of(wallet_id).filter(number__in=[number - 1, number]).order_by("number")
        return Response(
            {"revealed": revealed_pair_document(old), "current": current_pair_document(new)}
        )


@extend_schema(tags=["seeds"])
class RevealedPairsView(GenericAPIView[Any]):
    pagination_class = NewestPairFirst

    @extend_schema(
        operation_id="list_revealed_seeds",
        summary="Your past seed pairs, newest first",
        responses=schema.RevealedPairSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        page = self.paginate_queryset(pairs_of(wallet_id_of(request)).exclude(retired_at=None))
        return self.get_paginated_response([revealed_pair_document(pair) for pair in page or ()])
