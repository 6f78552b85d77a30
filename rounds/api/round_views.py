from uuid import UUID

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from mines_project.lib.api.fields import Document
from mines_project.lib.api.inputs import IDEMPOTENCY_KEY, idempotency_key, read
from mines_project.lib.api.pagination import NewestFirst
from rounds import moves
from rounds.api import inputs, schema
from rounds.api.documents import play_document, round_document
from rounds.errors import RoundNotFound
from rounds.games import GAMES
from rounds.models import Round
from rounds.selectors import rounds_of
from rounds.supports import terms_of
from wallets.api.views import wallet_id_of


@extend_schema(tags=["rounds"])
class RoundsView(GenericAPIView[Round]):
    problem_statuses = (422,)
    pagination_class = NewestFirst
    throttle_scope = "moves"

    @extend_schema(
        operation_id="list_rounds",
        summary="Your rounds, newest first",
        parameters=[inputs.RoundFilterSerializer],
        responses=schema.RoundSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        filters = read(inputs.RoundFilterSerializer, request.query_params)
        rounds = rounds_of(wallet_id_of(request)).select_related("wallet").filter(**filters)
        page = self.paginate_queryset(rounds) or ()
        return self.get_paginated_response([_stored_round(round) for round in page])

    @extend_schema(
        operation_id="start_round",
        summary="Start a round",
        parameters=[IDEMPOTENCY_KEY],
        request=inputs.StartSerializer,
        responses={201: schema.PlaySerializer},
    )
    def post(self, request: Request) -> Response:
        chosen = read(inputs.StartSerializer, request.data)
        play = moves.start_round(
            wallet_id=wallet_id_of(request),
            game=GAMES[chosen["game"]],
            mines=chosen["mines"],
            stake=chosen["stake"],
            contest=chosen.get("contest"),
            own_client_seed=chosen.get("own_client_seed", False),
            idempotency_key=idempotency_key(request),
            now=timezone.now(),
        )
        return Response(play_document(play), status=201)


@extend_schema(tags=["rounds"])
class RoundView(APIView):
    @extend_schema(operation_id="get_round", summary="One round", responses=schema.RoundSerializer)
    def get(self, request: Request, id: UUID) -> Response:
        try:
            round = rounds_of(wallet_id_of(request)).select_related("wallet").get(id=id)
        except Round.DoesNotExist:
            raise RoundNotFound from None
        return Response(_stored_round(round))


@extend_schema(tags=["rounds"], request=None, responses=schema.PlaySerializer)
class MoveView(APIView):
    throttle_scope = "moves"


class RevealView(MoveView):
    @extend_schema(
        operation_id="reveal_cell",
        summary="Reveal a cell",
        description="A cell that is already among the picks changes nothing.",
        request=inputs.RevealSerializer,
    )
    def post(self, request: Request, id: UUID) -> Response:
        cell = read(inputs.RevealSerializer, request.data)["cell"]
        play = moves.reveal_cell(
            wallet_id=wallet_id_of(request), round_id=id, cell=cell, now=timezone.now()
        )
        return Response(play_document(play))


class BankView(MoveView):
    @extend_schema(
        operation_id="bank_round",
        summary="Bank the current quote",
        description="A round that was banked, cleared or capped is returned unchanged.",
    )
    def post(self, request: Request, id: UUID) -> Response:
        play = moves.bank_round(wallet_id=wallet_id_of(request), round_id=id, now=timezone.now())
        return Response(play_document(play))


class AbandonView(MoveView):
    @extend_schema(operation_id="abandon_round", summary="Give the round up, with no refund")
    def post(self, request: Request, id: UUID) -> Response:
        play = moves.abandon_round(wallet_id=wallet_id_of(request), round_id=id, now=timezone.now())
        return Response(play_document(play))


def _stored_round(round: Round) -> Document:
    return round_document(round, round.wallet, terms_of(round).after(round.safe_picks))
