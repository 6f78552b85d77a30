"""Folds a ledger into the wallet that it implies, checking each entry. Plain Python."""

from fractions import Fraction
from functools import lru_cache
from math import gcd

import msgspec

from mines_project.lib.mismatches import Mismatch, differing
from wallets import rules
from wallets.rules import BEFORE_FIRST_ENTRY, OPENING_BALANCE, REFILL_BELOW, Kind

# Plain strings, which compare several times faster than members of an enum.
GRANT, DEBIT = Kind.GRANT.value, Kind.DEBIT.value
CREDIT, REFILL = Kind.CREDIT.value, Kind.REFILL.value

_LONGEST_GROSS = 64


class Entry(msgspec.Struct, forbid_unknown_fields=True, tag="entry", gc=False):
    """A ledger entry in the spelling that is hashed. Nothing in it is trusted."""

    sequence: int
    kind: str
    amount: int
    balance: int
    gross: str | None
    round: str | None
    details_hash: str | None
    created_at: str
    hash: str


class WalletState(msgspec.Struct, forbid_unknown_fields=True, tag="wallet"):
    """What a wallet claims that its ledger comes to."""

    sequence: int
    hash: str
    balance: int
    in_play: int
    carry: str
    updated_at: str


@lru_cache(maxsize=4096)
def read_gross(text: str | None) -> Fraction | None:
    try:
        return rules.parse_exact(text) if text and len(text) <= _LONGEST_GROSS else None
    except ValueError:
        return None


class LedgerReplay(msgspec.Struct):
    """After a bad entry it goes on from what that entry claims, so one fault is named once."""

    wallet_uuid: str
    sequence: int = 0
    hash: str = BEFORE_FIRST_ENTRY
    balance: int = 0
    in_play: int = 0
    updated_at: str = ""
    open_round: str | None = None
    granted: int = 0
    refilled: int = 0
    # Kept over a common denominator: reducing hundreds of digits at each credit is slow.
    carry_numerator: int = 0
    carry_denominator: int = 1

    def state(self) -> WalletState:
        carry = str(Fraction(self.carry_numerator, self.carry_denominator))
        return WalletState(
            self.sequence, self.hash, self.balance, self.in_play, carry, self.updated_at
        )

    def differences(self, claimed: WalletState) -> list[Mismatch]:
        replayed = self.state()
        return differing(
            ("wallet's balance", replayed.balance, claimed.balance),
            ("wallet's stake in play", replayed.in_play, claimed.in_play),
            ("wallet's carry", replayed.carry, claimed.carry),
            ("wallet's head sequence", replayed.sequence, claimed.sequence),
            ("wallet's head hash", replayed.hash, claimed.hash),
            ("wallet's time of last entry", replayed.updated_at, claimed.updated_at),
        )

    def apply(self, entry: Entry) -> list[Mismatch]:
        found: list[Mismatch] = []
        if entry.sequence != self.sequence + 1:
            found.append(Mismatch("sequence", self.sequence + 1, entry.sequence))
        if entry.created_at < self.updated_at:
            found.append(Mismatch("time", f"{self.updated_at} or later", entry.created_at))
        self._check_kind(entry, found)
        if entry.balance != self.balance + entry.amount:
            found.append(Mismatch("balance", self.balance + entry.amount, entry.balance))
        elif entry.balance < 0:
            found.append(Mismatch("balance", "0 or more", entry.balance))
        if entry.hash != (chained := self._hash(entry)):
            found.append(Mismatch("hash", chained, entry.hash))
        self.sequence, self.balance = entry.sequence, entry.balance
        self.hash, self.updated_at = entry.hash, entry.created_at
        return found

    def _check_kind(self, entry: Entry, found: list[Mismatch]) -> None:
        if not self.sequence:
            allowed: tuple[str, ...] = (GRANT,)
        else:
            allowed = (CREDIT,) if self.open_round is not None else (DEBIT, REFILL)
        if entry.kind not in allowed:
            found.append(Mismatch("kind of entry", " or ".join(allowed), entry.kind))
        if entry.kind == CREDIT:
            self._credit(entry, found)
        elif entry.kind == DEBIT:
            self._debit(entry, found)
        else:
            self._top_up(entry, found)

    def _debit(self, entry: Entry, found: list[Mismatch]) -> None:
        if entry.amount >= 0:
            found.append(Mismatch("debit", "a negative amount", entry.amount))
        if entry.round is None or entry.gross is not None:
            found.append(Mismatch("debit", "a round and no gross", (entry.round, entry.gross)))
        self.in_play, self.open_round = -entry.amount, entry.round

    def _credit(self, entry: Entry, found: list[Mismatch]) -> None:
        if self.open_round is not None and entry.round != self.open_round:
            found.append(Mismatch("round credited", self.open_round, entry.round))
        self.in_play, self.open_round = 0, None
        gross = read_gross(entry.gross)
        if gross is None:
            found.append(Mismatch("gross", "a fraction in lowest terms", entry.gross))
        elif entry.amount != (coins := self._settle(*gross.as_integer_ratio())):
            found.append(Mismatch("credit of floor(gross + carry)", coins, entry.amount))

    def _settle(self, numerator: int, denominator: int) -> int:
        if denominator == 1:
            return numerator
        if self.carry_denominator % denominator:
            factor = denominator // gcd(self.carry_denominator, denominator)
            self.carry_numerator *= factor
            self.carry_denominator *= factor
        total = self.carry_numerator + numerator * (self.carry_denominator // denominator)
        coins, self.carry_numerator = divmod(total, self.carry_denominator)
        return coins

    def _top_up(self, entry: Entry, found: list[Mismatch]) -> None:
        if self.balance >= REFILL_BELOW:
            found.append(Mismatch("balance before a refill", f"under {REFILL_BELOW}", self.balance))
        if entry.amount != OPENING_BALANCE - self.balance:
            found.append(Mismatch("amount", OPENING_BALANCE - self.balance, entry.amount))
        extras = (entry.round, entry.gross, entry.details_hash)
        if extras != (None, None, None):
            found.append(Mismatch("grant or refill", "no round, gross or details", extras))
        if entry.kind == GRANT:
            self.granted += entry.amount
        else:
            self.refilled += entry.amount

    def _hash(self, entry: Entry) -> str:
        return rules.entry_hash(
            wallet=self.wallet_uuid,
            sequence=entry.sequence,
            kind=entry.kind,
            amount=entry.amount,
            balance=entry.balance,
            gross=entry.gross,
            round=entry.round,
            details_hash=entry.details_hash,
            created_at=entry.created_at,
            previous_hash=self.hash,
        )
