from typing import NamedTuple
from urllib.parse import urlencode
from uuid import UUID

from django import forms
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from mines_project.lib.api.fields import Document
from mines_project.lib.paging import PageForm, page_of
from rounds.api.documents import game_document, odds_document
from rounds.games import EVERY_STAKE, Status
from rounds.models import Round, game_choices
from rounds.replay import Picture, RoundReplay, picture_of, replay
from rounds.results import WON, Outcome, outcome_of
from rounds.selectors import rounds_of
from wallets.pages.base import PlayerPage

PAGE_SIZE = 24

_WON = "won"
_OUTCOMES = {_WON: "Won", **{each.value: each.title() for each in Status}, "active": "Open"}


class HistoryForm(PageForm):
    game = forms.ChoiceField(required=False, choices=[("", "Any"), *game_choices()])
    outcome = forms.ChoiceField(required=False, choices=[("", "Any"), *_OUTCOMES.items()])
    stake = forms.ChoiceField(required=False, choices=[("", "Any"), *((s, s) for s in EVERY_STAKE)])

    def condition(self) -> Q:
        chosen = self.cleaned_data
        terms = Q(**{name: chosen[name] for name in ("game", "stake") if chosen.get(name)})
        if chosen.get("outcome") == _WON:
            return terms & WON
        return terms & Q(status=chosen["outcome"]) if chosen.get("outcome") else terms


class Summary(NamedTuple):
    round: Round
    picture: Picture
    outcome: Outcome


class HistoryView(PlayerPage):
    template_name = "rounds/history.html"
    only = Q()

    def get(self, request: HttpRequest) -> HttpResponse:
        form = HistoryForm(request.GET)
        status = 200 if form.is_valid() else 400
        page = page_of(
            self.wallet.rounds.all(),
            unindexed_filter=form.condition() & self.only,
            head=self.wallet.sequence,
            size=PAGE_SIZE,
            before=form.cleaned_data.get("before"),
            after=form.cleaned_data.get("after"),
        )
        context = {
            "form": form,
            "has_played": self.wallet.sequence > 1,
            "page": page,
            "summaries": [Summary(each, picture_of(each), outcome_of(each)) for each in page.rows],
        }
        return render(request, self.template_name, context, status=status)


class ReplayView(PlayerPage):
    def get(self, request: HttpRequest, id: UUID) -> HttpResponse:
        # In one read with its wallet, whose carry must be no older than the round's ending.
        own = rounds_of(self.wallet_id).select_related("wallet")
        round = get_object_or_404(own, id=id)
        last = round.sequence if round.is_open else round.sequence + 1
        entries = round.wallet.entries.filter(sequence__range=(round.sequence, last))
        context = {**replay_context(replay(round)), "entries": entries.order_by("sequence")}
        return render(request, "rounds/replay.html", context)


def replay_context(replayed: RoundReplay) -> dict[str, object]:
    round = replayed.round
    return {
        "round": round,
        "outcome": outcome_of(round),
        "replay": replayed,
        "verifier_query": verifier_query(round),
        "stepper": None if round.is_open else _stepper(replayed),
    }


def _stepper(replayed: RoundReplay) -> Document:
    round = replayed.round
    return {
        "game": game_document(round.rules, paused=False),
        "stake": round.stake,
        "picks": round.picked_cells,
        "mines": round.mine_cells,
        "odds": [odds_document(step.before) for step in replayed.steps],
    }


def verifier_query(round: Round) -> str | None:
    pair = round.seed_pair
    if pair.server_seed is None:
        return None
    return urlencode(
        {
            "game": round.game,
            "rules_version": round.rules_version,
            "mines": round.mines,
            "server_seed": pair.server_seed,
            "server_seed_hash": pair.server_seed_hash,
            "client_seed": pair.client_seed,
            "nonce": round.nonce,
            "board": round.board or "",
        }
    )
