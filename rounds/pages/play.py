from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from rounds.api.documents import game_document, round_document
from rounds.games import DEFAULT_GAME, GAMES
from rounds.games.catalogue import DESCRIPTIONS
from rounds.pages.state import game_documents, player_state
from rounds.selectors import open_round, rounds_of
from rounds.supports import terms_of
from wallets.pages.base import PlayerPage

RECENT_ROUNDS = 4
EXAMPLE_MINES = (3, 6, 8)
"""The board that the guide shows. It obeys the prefix rule."""


class PlayView(PlayerPage):
    """Serving the page changes nothing: it is the script that abandons a round after a reload."""

    def get(self, request: HttpRequest, game: str) -> HttpResponse:
        if game not in GAMES:
            raise Http404
        return render(request, "rounds/play.html", self.table_context(game))

    def table_context(self, game: str) -> dict[str, object]:
        """What `rounds/play.html` needs, also where another page extends it."""
        games = game_documents()
        state = {
            **player_state(self.wallet, username=self.request.user.get_username()),
            "game": games[game],
            "games": list(games.values()),
            "versions": [game_document(v, paused=False) for v in DESCRIPTIONS if v.id == game],
            "round": None,
            "recent": _recent_results(self.wallet_id),
        }
        if round := open_round(self.wallet_id):
            position = terms_of(round).after(round.safe_picks)
            state["round"] = round_document(round, self.wallet, position)
        return {"game": games[game], "state": state, "example_mines": EXAMPLE_MINES}


class LastGameView(PlayerPage):
    def get(self, request: HttpRequest) -> HttpResponse:
        played = rounds_of(self.wallet_id).order_by("-sequence").values_list("game", flat=True)
        return redirect("play", played.first() or DEFAULT_GAME.id)


def _recent_results(wallet_id: int) -> list[object]:
    ended = rounds_of(wallet_id).exclude(ended_at=None).order_by("-sequence")
    return list(ended.values("id", "game", "mines", "stake", "gross")[:RECENT_ROUNDS])
