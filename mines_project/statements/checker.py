"""Checks one player's history, record by record, for `mines verify` and the audit alike.

It is plain Python, keeps nothing that grows, and goes on past any fault.
"""

from collections.abc import Callable, Mapping

import msgspec

from mines_project.lib.mismatches import Mismatch, differing
from mines_project.statements.pair_checks import RESEED, check_pair, check_succession, revealed_seed
from mines_project.statements.records import Fault, PairRecord, Record, RoundRecord
from mines_project.statements.round_checks import (
    ACTIVE,
    VOIDED,
    check_credit,
    check_debit,
    check_play,
)
from wallets.replay import CREDIT, DEBIT, Entry, LedgerReplay, WalletState


class Bookmark(msgspec.Struct):
    """All that a checker knows between two rounds. Another can go on from it."""

    ledger: LedgerReplay
    pair: PairRecord | None = None
    nonce: int = 0
    house_take: int = 0


class Checker:
    def __init__(
        self,
        start: Bookmark,
        report: Callable[[Fault], None],
        *,
        sealed_seeds: Mapping[str, str] | None = None,
    ) -> None:
        """Only the audit has `sealed_seeds`: unrevealed server seeds, by their commitments."""
        self.state, self.ledger = start, start.ledger
        self._report = report
        self._sealed_seeds = sealed_seeds or {}
        self._server_seed = None if start.pair is None else self._seed_of(start.pair)
        self._round: RoundRecord | None = None
        self._entry_due: str | None = None
        self._voided: RoundRecord | None = None

    def take(self, record: Record) -> None:
        if type(record) is Entry:
            found = self._take_entry(record)
        elif type(record) is RoundRecord:
            found = self._take_round(record)
        elif isinstance(record, PairRecord):
            found = self._take_pair(record)
        else:
            assert isinstance(record, WalletState)
            found = self._finish(record)
        for mismatch in found:
            self._report(Fault.of(record, mismatch))

    def _take_pair(self, pair: PairRecord) -> list[Mismatch]:
        state = self.state
        self._end_round()
        found = check_succession(state.pair, pair) + check_pair(pair)
        place = self.ledger.sequence or "the grant"
        found += differing(("entry that the pair follows", place, pair.after_sequence))
        if pair.origin == RESEED:
            self._voided = None
        self._require_reseed()
        state.pair, state.nonce, self._server_seed = pair, 0, self._seed_of(pair)
        return found

    def _take_round(self, round: RoundRecord) -> list[Mismatch]:
        state, pair = self.state, self.state.pair
        if self._round or self._voided:
            self._end_round()
            self._require_reseed()
        self._round, self._entry_due = round, DEBIT
        if round.credit is not None:
            state.house_take += round.stake - round.credit
        if pair is None:
            return [Mismatch("seed pair", round.pair, None)]
        found = check_play(round, pair, self._server_seed)
        if round.pair != pair.number or round.nonce != state.nonce:
            found += differing(
                ("seed pair", pair.number, round.pair), ("nonce", state.nonce, round.nonce)
            )
        state.nonce = round.nonce + 1
        return found

    def _take_entry(self, entry: Entry) -> list[Mismatch]:
        found, round = self.ledger.apply(entry), self._round
        if round is not None and entry.kind == DEBIT == self._entry_due:
            self._entry_due = CREDIT
            if self.state.pair is not None:
                found += check_debit(round, self.state.pair, entry)
        elif round is not None and entry.kind == CREDIT and entry.round == round.id:
            if self._entry_due == DEBIT:
                found.append(Mismatch("round's debit", f"entry {round.sequence}", None))
            found += check_credit(round, entry)
            self._round = self._entry_due = None
            self._voided = round if round.status == VOIDED else None
        else:
            self._end_round()
            self._require_reseed()
            if entry.kind in (DEBIT, CREDIT):
                found.append(Mismatch("round of the entry", "its record", None))
        return found

    def _finish(self, wallet: WalletState) -> list[Mismatch]:
        if not (self._round and self._round.status == ACTIVE and self._entry_due == CREDIT):
            self._end_round()
        self._require_reseed()
        found = self.ledger.differences(wallet)
        if not self.ledger.sequence:
            found.append(Mismatch("first entry", "a grant", None))
        if self.state.pair is None or self.state.pair.retired_at is not None:
            found.append(Mismatch("last seed pair", "an active one", None))
        return found

    def _end_round(self) -> None:
        """Something else comes next, so a round in hand will never have its entries."""
        if round := self._round:
            sequence = round.sequence + (self._entry_due == CREDIT)
            missing = Mismatch(f"round's {self._entry_due}", f"entry {sequence}", None)
            self._report(Fault.of(round, missing))
            self._round = self._entry_due = None

    def _require_reseed(self) -> None:
        if round := self._voided:
            self._report(Fault.of(round, Mismatch("reason for voiding", "a reseed", None)))
            self._voided = None

    def _seed_of(self, pair: PairRecord) -> str | None:
        if pair.retired_at is None:
            return self._sealed_seeds.get(pair.server_seed_hash)
        return revealed_seed(pair)
