from typing import cast

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from mines_project.lib.api.pagination import NewestFirst
from wallets import ledger
from wallets.api.documents import entry_document, wallet_document
from wallets.api.schema import EntrySerializer, WalletSerializer
from wallets.models import LedgerEntry, Wallet


def wallet_id_of(request: Request) -> int:
    """A wallet's id is its owner's, so finding it takes no query."""
    return cast(int, request.user.pk)


@extend_schema(tags=["wallet"])
class WalletView(APIView):
    @extend_schema(operation_id="get_wallet", summary="Your wallet", responses=WalletSerializer)
    def get(self, request: Request) -> Response:
        return Response(wallet_document(Wallet.objects.get(pk=wallet_id_of(request))))


@extend_schema(tags=["wallet"])
class RefillView(APIView):
    throttle_scope = "moves"

    @extend_schema(
        operation_id="refill_wallet",
        summary="Refill to exactly 1000 coins",
        description="Allowed with fewer than 10 coins and no open round.",
        request=None,
        responses=WalletSerializer,
    )
    def post(self, request: Request) -> Response:
        wallet = ledger.refill(wallet_id=wallet_id_of(request), now=timezone.now())
        return Response(wallet_document(wallet))


@extend_schema(tags=["wallet"])
class EntriesView(GenericAPIView[LedgerEntry]):
    pagination_class = NewestFirst

    @extend_schema(
        operation_id="list_entries",
        summary="Your ledger, newest first",
        responses=EntrySerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        page = self.paginate_queryset(LedgerEntry.objects.filter(wallet_id=wallet_id_of(request)))
        return self.get_paginated_response([entry_document(entry) for entry in page or ()])
