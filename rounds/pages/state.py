"""What pages embed for their scripts, in the API's own shapes."""

from mines_project.lib.api.fields import Document
from rounds.api.documents import current_pair_document, game_document
from rounds.games import GAMES
from rounds.models import PausedGame
from rounds.selectors import active_pair
from wallets.api.documents import wallet_document
from wallets.models import Wallet


def game_documents() -> dict[str, Document]:
    paused = set(PausedGame.objects.values_list("game", flat=True))
    return {id: game_document(game, paused=id in paused) for id, game in GAMES.items()}


def player_state(wallet: Wallet, *, username: str) -> Document:
    return {
        "player": {"name": username, "wallet": wallet.uuid},
        "wallet": wallet_document(wallet),
        "pair": current_pair_document(active_pair(wallet.pk)),
    }
