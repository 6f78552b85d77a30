import re
from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views import View
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from mines_project.lib.api.inputs import Text, WholeNumber, read
from rounds.api.documents import game_document, revealed_pair_document
from rounds.games import GAMES, catalogue
from rounds.models import SeedPair
from rounds.pages.history import verifier_query
from rounds.pages.state import player_state
from rounds.selectors import pairs_of, rounds_of
from wallets.api.documents import wallet_document
from wallets.api.views import wallet_id_of
from wallets.models import Wallet
from wallets.pages.base import PlayerPage

PAIRS_ON_A_PAGE = 10
ROUNDS_ON_A_PAGE = 25
MOST_RECALLED = 200

_CHECK_ASKED = "check_history"


class FairnessForm(forms.Form):
    round = forms.UUIDField(required=False)
    before = forms.IntegerField(required=False, min_value=1)


class FairnessView(PlayerPage):
    """With `?round=`, it offers the rotation that the round needs, then leads to the verifier."""

    def get(self, request: HttpRequest) -> HttpResponse:
        form = FairnessForm(request.GET)
        if not form.is_valid():
            raise Http404
        round = None
        if round_id := form.cleaned_data["round"]:
            round = get_object_or_404(rounds_of(self.wallet_id), id=round_id)
            if query := verifier_query(round):
                return redirect(f"{reverse('verify')}?{query}")

        state = player_state(self.wallet, username=request.user.get_username())
        active = state["pair"]["number"]
        before = min(form.cleaned_data["before"] or active, active)
        first = max(1, before - PAIRS_ON_A_PAGE)
        pairs = pairs_of(self.wallet_id).filter(number__gte=first, number__lt=before)
        context = {
            "state": state,
            "round": round,
            "pairs": pairs.order_by("-number"),
            "newer": before + PAIRS_ON_A_PAGE if before < active else None,
            "older": first if first > 1 else None,
            "check_asked": request.session.pop(_CHECK_ASKED, False),
        }
        return render(request, "rounds/fairness.html", context)

    def post(self, request: HttpRequest) -> HttpResponse:
        """Another page's "Check my history". It rotates the seeds, so no link may start it."""
        request.session[_CHECK_ASKED] = True
        return redirect("fairness")


class PairForm(forms.Form):
    nonce = forms.IntegerField(required=False, min_value=0, max_value=2**62)


class PairView(PlayerPage):
    """The rounds that one seed pair dealt, each with its way into the verifier."""

    def get(self, request: HttpRequest, number: int) -> HttpResponse:
        form = PairForm(request.GET)
        pair = pairs_of(self.wallet_id).filter(number=number).first()
        if pair is None or not form.is_valid():
            raise Http404
        first = form.cleaned_data["nonce"] or 0
        end = first + ROUNDS_ON_A_PAGE
        rounds = pair.rounds.filter(nonce__gte=first, nonce__lt=end).order_by("nonce")
        context = {
            "pair": pair,
            "rounds": [(round, verifier_query(round)) for round in rounds],
            "earlier": max(0, first - ROUNDS_ON_A_PAGE) if first else None,
            "later": end if end < pair.rounds_dealt else None,
        }
        return render(request, "rounds/pair.html", context)


class Numbers(Text):
    def run_validation(self, data: Any = serializers.empty) -> Any:
        numbers = re.findall("[^,]+", super().run_validation(data))
        if len(numbers) > MOST_RECALLED:
            raise serializers.ValidationError(f"Give at most {MOST_RECALLED} numbers.")
        return [WholeNumber().run_validation(number) for number in numbers]


class RecordQuery(serializers.Serializer[Any]):
    entries = Numbers(default="", allow_blank=True)
    pairs = Numbers(default="", allow_blank=True)
    since = serializers.RegexField(r"\A[0-9a-f]{64}\Z", default="", allow_blank=True)


@extend_schema(exclude=True)
class RecordView(APIView):
    """What the server says now of the entries and pairs that a browser remembers."""

    def get(self, request: Request) -> Response:
        asked = read(RecordQuery, request.query_params)
        wallet = Wallet.objects.get(pk=wallet_id_of(request))
        entries = wallet.entries.filter(sequence__in=asked["entries"]).order_by("sequence")
        pairs = pairs_of(wallet.pk).filter(number__in=asked["pairs"]).order_by("number")
        return Response(
            {
                "head": wallet_document(wallet)["head"],
                "balance": wallet.balance,
                "reseed": _latest_reseed(wallet, since=asked["since"]),
                "entries": [{"sequence": e.sequence, "hash": e.hash.hex()} for e in entries],
                "pairs": [revealed_pair_document(pair) for pair in pairs],
            }
        )


def _latest_reseed(wallet: Wallet, *, since: str) -> str | None:
    """Its commitment, if it came after the pair with the commitment `since`, or that is unknown."""
    pairs = SeedPair.objects.filter(wallet=wallet)
    seen = pairs.filter(server_seed_hash=since).values_list("number", flat=True).first() or 0
    reseeds = pairs.filter(number__gt=seen, origin=SeedPair.Origin.RESEED).order_by("number")
    return reseeds.values_list("server_seed_hash", flat=True).last()


class VerifierView(View):
    def get(self, request: HttpRequest) -> HttpResponse:
        rules = [game_document(game, paused=False) for game in catalogue.DESCRIPTIONS]
        return render(request, "rounds/verify.html", {"rules": rules, "games": GAMES.values()})
