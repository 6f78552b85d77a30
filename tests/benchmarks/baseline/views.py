from uuid import uuid4

from django.db import transaction
from django.db.models import F, Max
from django.db.models.functions import Greatest
from django.shortcuts import get_object_or_404
from django.urls import path
from django.utils import timezone
from rest_framework.authentication import SessionAuthentication, TokenAuthentication
from rest_framework.exceptions import ValidationError
from rest_framework.permissions import IsAuthenticated
from rest_framework.response import Response
from rest_framework.views import APIView

from mines_project.accounts.models import Token
from mines_project.accounts.tokens import hash_token
from mines_project.lib.text import timestamp
from rounds.games import GAMES, Status
from rounds.hashes import cells_text, outcome_hash
from rounds.models import DailyTally, Round, SeedPair
from rounds.moves import hash_of_terms
from rounds.settlement import hidden_board, tally_of
from rounds.supports import terms_of
from rounds.terms import offered_terms
from tests.benchmarks.baseline import serializers
from wallets import ledger, rules
from wallets.models import LedgerEntry, Wallet

SUMMED = ("rounds", "wins", "staked", "credited", "expected", "variance", "forfeited")


class Bearer(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key):
        token = get_object_or_404(Token.objects.select_related("user"), hash=hash_token(key))
        return token.user, token


def append(wallet, kind, amount, *, round, details, gross=None):
    wallet.sequence += 1
    wallet.balance += amount
    wallet.updated_at = max(timezone.now(), wallet.updated_at)
    entry = {"sequence": wallet.sequence, "balance": wallet.balance, "round": str(round)}
    entry |= {"kind": kind, "amount": amount, "gross": gross}
    chained = rules.entry_hash(
        **entry,
        wallet=str(wallet.uuid),
        details_hash=details,
        created_at=timestamp(wallet.updated_at),
        previous_hash=wallet.hash.hex(),
    )
    wallet.hash = bytes.fromhex(chained)
    LedgerEntry.objects.create(
        **entry,
        wallet=wallet,
        details_hash=bytes.fromhex(details),
        created_at=wallet.updated_at,
        hash=wallet.hash,
    )
    wallet.save()


def settle(round, wallet, position, ending, board):
    gross = position.gross_if(ending)
    round.status, round.gross, round.board = ending.value, str(gross), cells_text(board)
    round.credit, carry = rules.settle(gross, wallet.exact_carry)
    wallet.in_play, wallet.carry = 0, str(carry)
    outcome = outcome_hash(status=round.status, picks=round.picks, board=round.board)
    append(wallet, "credit", round.credit, round=round.id, details=outcome, gross=round.gross)
    round.ended_at = wallet.updated_at
    round.save()
    more = tally_of(round, position.terms, ending=ending, gross=gross)
    if not DailyTally.objects.filter(wallet=wallet, day=more.day, game=more.game).update(
        best_hundredths=Greatest("best_hundredths", more.best_hundredths),
        **{name: F(name) + getattr(more, name) for name in SUMMED},
    ):
        more.save()


class Move(APIView):
    authentication_classes = [Bearer, SessionAuthentication]
    permission_classes = [IsAuthenticated]

    def post(self, request, **route):
        with transaction.atomic():
            wallet = Wallet.objects.select_for_update().get(user=request.user)
            round, position = self.move(wallet, **route)
        context = {"position": position, "wallet": wallet}
        return Response(
            {
                "round": serializers.RoundSerializer(round, context=context).data,
                "wallet": serializers.WalletSerializer(wallet).data,
            }
        )

    def read(self, shape):
        serializer = shape(data=self.request.data)
        serializer.is_valid(raise_exception=True)
        return serializer.validated_data

    def open_round(self, wallet, round_id):
        rounds = Round.objects.select_related("seed_pair")
        round = get_object_or_404(rounds, wallet=wallet, id=round_id)
        if not round.is_open:
            raise ValidationError("The round has ended.")
        return round, terms_of(round).after(round.safe_picks)


class Start(Move):
    def move(self, wallet):
        chosen = self.read(serializers.StartSerializer)
        terms = offered_terms(GAMES[chosen["game"]], mines=chosen["mines"], stake=chosen["stake"])
        if wallet.in_play or wallet.balance < terms.stake:
            raise ValidationError("No round can start.")
        pair = SeedPair.objects.get(wallet=wallet, retired_at=None)
        nonce = pair.rounds.aggregate(last=Max("nonce", default=-1))["last"] + 1
        round_id, wallet.in_play = uuid4(), terms.stake
        details = hash_of_terms(terms, pair, nonce)
        append(wallet, "debit", -terms.stake, round=round_id, details=details)
        round = Round.objects.create(
            **chosen,
            id=round_id,
            wallet=wallet,
            seed_pair=pair,
            nonce=nonce,
            sequence=wallet.sequence,
            started_at=wallet.updated_at,
            rules_version=terms.game.rules_version,
            payout_cap=terms.payout_cap,
            status="active",
        )
        return round, terms.after()


class Reveal(Move):
    def move(self, wallet, round_id):
        cell = self.read(serializers.RevealSerializer)["cell"]
        round, position = self.open_round(wallet, round_id)
        if_safe, board = position.pick(cell), hidden_board(round, position.terms)
        round.picks = cells_text(if_safe.safe_picks)
        if cell in board:
            settle(round, wallet, position, Status.LOST, board)
        elif if_safe.status is Status.ACTIVE:
            round.save()
        else:
            settle(round, wallet, if_safe, if_safe.status, board)
        return round, if_safe


class Bank(Move):
    def move(self, wallet, round_id):
        round, position = self.open_round(wallet, round_id)
        settle(round, wallet, position, Status.BANKED, hidden_board(round, position.terms))
        return round, position


class Refill(Move):
    def post(self, request):
        wallet = ledger.refill(wallet_id=request.user.pk, now=timezone.now())
        return Response(serializers.WalletSerializer(wallet).data)


urlpatterns = [
    path("api/v1/rounds/", Start.as_view()),
    path("api/v1/rounds/<uuid:round_id>/reveal/", Reveal.as_view()),
    path("api/v1/rounds/<uuid:round_id>/bank/", Bank.as_view()),
    path("api/v1/wallet/refill/", Refill.as_view()),
]
