"""A round's figures as plain numbers, for a spreadsheet. The exact values have other columns."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any

from mines_project.lib.damage import DAMAGE
from rounds.games import Status
from rounds.games.luck import expectation
from rounds.models import Round
from rounds.results import outcome_of
from rounds.supports import terms_of

_OF_THE_ROUND = ("player", "started_at", "game", "rules_version", "mines", "stake")
_OF_THE_PICK = (
    *("pick", "cell", "boards", "boards_if_safe"),
    *("safe_chance", "safe", "multiplier_if_safe"),
)
PICK_COLUMNS = ("round", *_OF_THE_ROUND, *_OF_THE_PICK, "status")


def multiplier_of(round: Round) -> Fraction | None:
    return None if round.gross is None else outcome_of(round).multiplier


def net_of(round: Round) -> Fraction | None:
    return None if round.gross is None else outcome_of(round).net


def expected_return_of(round: Round) -> float | None:
    """In coins, as the tallies count it. They leave voided rounds out too."""
    if round.status in (Status.ACTIVE, Status.VOIDED):
        return None
    ending = Status(round.status)
    return expectation(terms_of(round), picks=round.picked_cells, ending=ending).expected


def pick_rows(rounds: Iterable[Round]) -> Iterator[list[Any]]:
    for round in rounds:
        terms = [round.id, *(getattr(round, name) for name in _OF_THE_ROUND)]
        try:
            picks, status = list(_picks(round)), round.status
        except DAMAGE:
            picks, status = [[None] * len(_OF_THE_PICK)], "unreadable"
        yield from ([*terms, *pick, status] for pick in picks)


def _picks(round: Round) -> Iterator[list[Any]]:
    before, safe_picks = terms_of(round).after(), len(round.safe_picks)
    for number, cell in enumerate(round.picked_cells, 1):
        after = before.pick(cell)
        chance, quote = after.remaining / before.remaining, after.terms.quote(after.remaining)
        safe = int(number <= safe_picks)
        yield [
            number,
            cell,
            before.remaining,
            after.remaining,
            chance,
            safe,
            float(quote.multiplier),
        ]
        before = after
