from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

from django.core.management import CommandError
from rich import box
from rich.table import Column, Table

from mines_project.lib.progress import progress_bar
from rounds.games import GAMES, Game
from rounds.games.display import two_decimals
from rounds.games.paytable import Rung, pay_table
from rounds.games.returns import extremes, keeps_promise
from rounds.management.offline import OfflineCommand, enumerated_terms, percent


class Proof(NamedTuple):
    table: Table
    claim: str
    failing_mine_counts: list[int]


class Command(OfflineCommand):
    help = "Works out what each game returns, exactly. Exits 1 if one breaks its promise."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--game", choices=list(GAMES), help="Default: every game.")
        parser.add_argument("--mines", type=int, help="Default: every mine count.")

    def handle(self, *args: Any, game: str | None, mines: int | None, **options: Any) -> None:
        games = [GAMES[game]] if game else list(GAMES.values())
        if mines is not None:
            games = [each for each in games if mines in each.mine_counts] or games
        proofs = [_prove(each, each.mine_counts if mines is None else [mines]) for each in games]
        for proof in proofs:
            self.show(proof.table)
        for proof in proofs:
            if not proof.failing_mine_counts:
                self.stdout.write(f"Proved: {proof.claim}.")
        if failures := [
            f"It is not true that {proof.claim}: see the mine counts {proof.failing_mine_counts}."
            for proof in proofs
            if proof.failing_mine_counts
        ]:
            raise CommandError(" ".join(failures))


def _prove(game: Game, mine_counts: Iterable[int]) -> Proof:
    method = _by_induction if game.cells_differ else _by_target
    with progress_bar() as progress:
        return method(game, progress.track(mine_counts, description=game.name))


def _by_induction(game: Game, mine_counts: Iterable[int]) -> Proof:
    table = _table(game, "Mines", "Boards", "Positions", "Worst", "Best", "Top multiplier")
    failing = []
    for mines in mine_counts:
        found = [extremes(enumerated_terms(game, mines=mines, stake=s)) for s in _stakes(game)]
        worst, best = min(each.worst for each in found), max(each.best for each in found)
        top = max(each.top_multiplier for each in found)
        if not worst == best == game.return_factor:
            failing.append(mines)
        table.add_row(
            *(f"{count:,}" for count in (mines, game.support(mines).size, found[0].positions)),
            *(str(worst), str(best), f"{top} = {two_decimals(top)}×"),
        )
    claim = f"in {game.name}, every strategy that never abandons returns {game.return_factor}"
    return Proof(table, claim, failing)


def _by_target(game: Game, mine_counts: Iterable[int]) -> Proof:
    table = _table(game, "Mines", "Picks", "Stakes", "Multiplier", "Return", "Rounded")
    failing = []
    for mines in mine_counts:
        stakes_of: dict[Rung, list[int]] = defaultdict(list)
        for stake in game.stakes:
            for target in pay_table(enumerated_terms(game, mines=mines, stake=stake)):
                alike = (each for each in stakes_of if _row_key(each) == _row_key(target))
                stakes_of[next(alike, target)].append(stake)
                if not keeps_promise(game, target) and mines not in failing:
                    failing.append(mines)
        rows = list(_target_rows(game, stakes_of))
        for row in rows:
            table.add_row(str(mines), *row, end_section=len(rows) > 1 and row is rows[-1])
    claim = f"in {game.name}, every target returns {game.return_factor}"
    deductions = {"rounding": game.multiplier_step, "the payout cap": game.has_payout_cap}
    if less := " and ".join(name for name, applies in deductions.items() if applies):
        claim += f", less only {less}"
    return Proof(table, claim, failing)


def _target_rows(game: Game, stakes_of: dict[Rung, list[int]]) -> Iterator[list[str]]:
    """Neighbouring targets that return the same at the same stakes share a row."""
    targets = sorted(stakes_of, key=lambda target: target.picks)
    for (stakes, returned, is_cut), group in groupby(
        targets, lambda each: (stakes_of[each], each.expected_return, each.quote.cut_by_cap)
    ):
        first, *others = group
        ends = [first, *others[-1:]]
        yield [
            "–".join(str(end.picks) for end in ends),
            "all" if len(stakes) == len(game.stakes) else ",".join(map(str, stakes)),
            "–".join(two_decimals(end.quote.multiplier) for end in ends)
            + ("× cap" if is_cut else "×"),
            str(returned),
            percent(returned),
        ]


def _row_key(target: Rung) -> object:
    return target.picks, target.quote.multiplier, target.quote.cut_by_cap


def _stakes(game: Game) -> tuple[int, ...]:
    """Without a payout cap, a multiplier does not depend on the stake."""
    return game.stakes if game.has_payout_cap else game.stakes[:1]


def _table(game: Game, *headings: str) -> Table:
    columns = (Column(heading, justify="right", overflow="fold") for heading in headings)
    return Table(
        *columns, title=game.name, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True
    )
