"""Recounts the whole numbers of a player's `DailyTally` rows from their rounds."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from mines_project.lib.mismatches import Mismatch, differing
from mines_project.lib.records import Compiled
from mines_project.statements.history import Snapshot
from mines_project.statements.records import RoundRecord
from mines_project.statements.round_checks import VOIDED
from rounds.games.display import hundredths
from rounds.models import DailyTally
from wallets.replay import read_gross

_COLUMNS = ("rounds", "wins", "staked", "credited", "best_hundredths")
_NO_ROUNDS = (0,) * len(_COLUMNS)

DayAndGame = tuple[str, str]


class Recount:
    def __init__(self) -> None:
        self._tallies: dict[DayAndGame, tuple[int, ...]] = {}

    def add(self, round: RoundRecord) -> None:
        if round.ended_at is None or round.credit is None or round.status == VOIDED:
            return
        key = (round.ended_at[:10], round.game)
        rounds, wins, staked, credited, best = self._tallies.get(key, _NO_ROUNDS)
        is_win, paid = _worth(round.gross, round.stake)
        self._tallies[key] = (
            rounds + 1,
            wins + is_win,
            staked + round.stake,
            credited + round.credit,
            max(best, paid),
        )

    def differences(self, snapshot: Snapshot) -> Iterator[tuple[DayAndGame, Mismatch]]:
        stored, has_played_on = {}, False
        for sequence, day, game, *numbers in _stored_tallies(snapshot.wallet_id):
            stored[str(day), str(game)] = numbers
            has_played_on = sequence != snapshot.sequence
        for key in sorted(stored.keys() | self._tallies.keys()):
            day, game = key
            # A ledger's time never runs back, so later play leaves earlier days alone.
            if has_played_on and day >= snapshot.updated_at[:10]:
                continue
            counted, found = self._tallies.get(key, _NO_ROUNDS), stored.get(key, _NO_ROUNDS)
            for column, *values in differing(*zip(_COLUMNS, counted, found, strict=True)):
                yield key, Mismatch(f"{column} in the tally of {game!r} on {day!r}", *values)


@Compiled
def _stored_tallies(wallet_id: int) -> QuerySet[Any, Any]:
    tallies = DailyTally.objects.filter(wallet_id=wallet_id)
    return tallies.values_list("wallet__sequence", Cast("day", TextField()), "game", *_COLUMNS)


@lru_cache(maxsize=4096)
def _worth(gross_text: str | None, stake: int) -> tuple[bool, int]:
    gross = read_gross(gross_text)
    return (gross > stake, hundredths(gross / stake)) if gross and stake else (False, 0)
