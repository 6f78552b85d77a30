"""What tells one game from another. The engine reads nothing else."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from rounds.games.seeds import words
from rounds.games.support import Board, EveryBoard, ListedBoards, Support

STAKES = (10, 20, 50, 100, 200)


@dataclass(frozen=True, eq=False, kw_only=True)
class Game:
    id: str
    rules_version: int
    name: str
    summary: str
    rows: int
    columns: int
    return_factor: Fraction
    draw: Callable[[Iterator[int], Support], Board]
    stakes: tuple[int, ...] = STAKES
    # Lists the bitmasks allowed for a mine count, ascending. None allows every board.
    list_boards: Callable[[int], Sequence[int]] | None = None
    # Multipliers are floored to a multiple of this. None pays them exactly.
    multiplier_step: Fraction | None = None
    # A cell that would pay more than this is disabled.
    multiplier_limit: int | None = None
    # The operator's payout cap cuts the gross short, and reaching it settles the round.
    has_payout_cap: bool = False
    reload_abandons: bool = False

    @property
    def cells(self) -> int:
        return self.rows * self.columns

    @property
    def mine_counts(self) -> range:
        return range(1, self.cells)

    @property
    def cells_differ(self) -> bool:
        return self.list_boards is not None

    def support(self, mines: int) -> Support:
        """The support worked out from the rule itself, with no stored table."""
        return _enumerate_support(self, mines)

    def deal(self, support: Support, *, server_seed: str, client_seed: str, nonce: int) -> Board:
        stream = words(server_seed=server_seed, client_seed=client_seed, nonce=nonce)
        return self.draw(stream, support)


@cache
def _enumerate_support(game: Game, mines: int) -> Support:
    if mines not in game.mine_counts:
        raise ValueError(f"{game.name} takes 1 to {game.mine_counts[-1]} mines, not {mines}.")
    if game.list_boards is None:
        return EveryBoard(cells=game.cells, mines=mines)
    return ListedBoards(cells=game.cells, masks=game.list_boards(mines))
