"""Every description that a round was ever played under."""

from rounds.games.classic import CLASSIC
from rounds.games.game import Game
from rounds.games.minefield import MINEFIELD
from rounds.games.prefix import PREFIX

# Oldest first. To change a rule, append a new version: old rounds verify under the old one.
DESCRIPTIONS = (PREFIX, CLASSIC, MINEFIELD)

GAMES = {game.id: game for game in DESCRIPTIONS}
"""The rules that new rounds are played under."""

DEFAULT_GAME = GAMES[PREFIX.id]

EVERY_STAKE = sorted({stake for game in DESCRIPTIONS for stake in game.stakes})
"""Of any game and version, for filters and the API's schema."""

LEAST_PAYOUT_CAP = 1 + max(max(game.stakes) for game in DESCRIPTIONS if game.has_payout_cap)

_BY_VERSION = {(game.id, game.rules_version): game for game in DESCRIPTIONS}


def find_game(game_id: str, rules_version: int) -> Game:
    try:
        return _BY_VERSION[game_id, rules_version]
    except KeyError:
        raise LookupError(f"There is no version {rules_version} of a game {game_id!r}.") from None
