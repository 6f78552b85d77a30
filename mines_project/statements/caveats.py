"""What a sound statement leaves unproved, for the player to weigh."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from mines_project.lib.text import counted, shown, timestamp
from mines_project.statements.pair_checks import BY_SERVER, RESEED
from mines_project.statements.records import PairRecord, RoundRecord
from mines_project.statements.round_checks import VOIDED
from wallets.replay import Entry

# A bot may rotate after every round, and memory must not grow with its history.
REMEMBERED_CLIENT_SEEDS = 10_000
_PAIRS_NAMED = 8
_CLOCKS_MAY_DIFFER = timedelta(minutes=5)


@dataclass
class SomePairs:
    """A count of seed pairs and their rounds, with the numbers of the first few."""

    count: int = 0
    rounds: int = 0
    numbers: list[int] = field(default_factory=list)

    def add(self, pair: PairRecord) -> None:
        self.count += 1
        if self.count <= _PAIRS_NAMED:
            self.numbers.append(pair.number)

    def __str__(self) -> str:
        more = f" and {self.count - _PAIRS_NAMED:,} more" if self.count > _PAIRS_NAMED else ""
        return f"pair{'s' * (self.count > 1)} {', '.join(map(str, self.numbers))}{more}"


class Caveats:
    def __init__(self, issued_at: str = "") -> None:
        present = datetime.now(UTC)
        with suppress(ValueError, TypeError, OverflowError):
            present = min(present, datetime.fromisoformat(issued_at).astimezone(UTC))
        self._present = timestamp(present + _CLOCKS_MAY_DIFFER)
        self.future_entries, self._furthest_time = 0, ""
        self.revealed, self.unrevealed, self.lost = SomePairs(), SomePairs(), SomePairs()
        self.reseeds, self.server_chosen, self.repeated = SomePairs(), SomePairs(), SomePairs()
        self.voided_rounds = 0
        self._client_seeds: dict[str, None] = {}
        self._current: list[SomePairs] = []

    def take_pair(self, pair: PairRecord) -> None:
        if pair.server_seed is not None:
            self._current = [self.revealed]
        else:
            self._current = [self.unrevealed if pair.retired_at is None else self.lost]
        if pair.origin == RESEED:
            self._current.append(self.reseeds)
        if pair.client_seed_source == BY_SERVER:
            self._current.append(self.server_chosen)
        if self._was_used(pair.client_seed):
            self._current.append(self.repeated)
        for group in self._current:
            group.add(pair)

    def take_round(self, round: RoundRecord) -> None:
        self.voided_rounds += round.status == VOIDED
        for group in self._current:
            group.rounds += 1

    def take_entry(self, entry: Entry) -> None:
        if entry.created_at > self._present:
            self.future_entries += 1
            self._furthest_time = entry.created_at

    def sentences(self) -> list[str]:
        said = []
        if self.unrevealed.rounds:
            said.append("Rotate your seed and download again to check the remaining boards.")
        if self.reseeds.count:
            said.append(
                f"The operator reseeded ({self.reseeds}), which sets aside the seed that was "
                f"promised next. It voided {counted(self.voided_rounds, 'round')}."
            )
        if self.lost.count:
            said.append(
                f"The server seed of {self.lost} was lost in a reseed and never revealed, so the "
                f"boards of {counted(self.lost.rounds, 'round')} can never be checked."
            )
        if self.server_chosen.count:
            dealt = self.server_chosen.rounds
            said.append(
                f"The server chose the client seed of {self.server_chosen}"
                + (
                    f", so it could have chosen the boards of {counted(dealt, 'round')}."
                    if dealt
                    else ", which dealt no round."
                )
            )
        if self.repeated.count:
            said.append(
                f"A client seed repeats an earlier one in {self.repeated} "
                f"({counted(self.repeated.rounds, 'round')}). "
                "A server that can guess your client seed can choose your boards."
            )
        if self.future_entries:
            said.append(
                f"{counted(self.future_entries, 'ledger entry is', 'ledger entries are')} dated "
                f"in the future, up to {shown(self._furthest_time)}. A wrong clock does this, on "
                "the server or on this device. No board or coin depends on a date."
            )
        return said

    def _was_used(self, client_seed: str) -> bool:
        was_used = client_seed in self._client_seeds
        self._client_seeds.pop(client_seed, None)
        self._client_seeds[client_seed] = None
        if len(self._client_seeds) > REMEMBERED_CLIENT_SEEDS:
            del self._client_seeds[next(iter(self._client_seeds))]
        return was_used
