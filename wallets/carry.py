"""The floor-and-carry arithmetic of a past credit.

The carry is stored on the wallet alone. An earlier one is the fractional part of the returns
before it. If those are too many, it is worked back from the wallet's present carry instead.
"""

import math
from fractions import Fraction
from typing import NamedTuple

from django.db.models import Count

from wallets.models import LedgerEntry, Wallet
from wallets.rules import Kind, parse_exact

REACH = 2000
"""The most entries that are read to find one carry."""


class Rounding(NamedTuple):
    gross: Fraction
    credit: int
    carry_before: Fraction | None  # None deep in a long history.

    @property
    def total(self) -> Fraction | None:
        return None if self.carry_before is None else self.gross + self.carry_before

    @property
    def carry_after(self) -> Fraction | None:
        return None if self.total is None else self.total % 1

    @property
    def whole_coins(self) -> int:
        return math.floor(self.gross)

    @property
    def has_fraction(self) -> bool:
        return self.gross.denominator > 1

    @property
    def carry_made_a_coin(self) -> bool:
        return self.credit > self.whole_coins

    @property
    def carry_needed(self) -> Fraction:
        """The least carry that makes one more coin. The credit tells which side it was on."""
        return 1 - self.gross % 1


def is_from_ledger(sequence: int) -> bool:
    """Whether the carry before this entry comes from the ledger alone, and not from its wallet."""
    return sequence - 1 <= REACH


def carry_before(wallet: Wallet, *, sequence: int) -> Fraction | None:
    """The exact carry just before an entry, or None if that is out of reach."""
    if is_from_ledger(sequence):
        return sum_of_returns(wallet, first=1, last=sequence - 1) % 1
    if wallet.sequence - sequence + 1 > REACH:
        return None
    return (wallet.exact_carry - sum_of_returns(wallet, first=sequence, last=wallet.sequence)) % 1


def sum_of_returns(wallet: Wallet, *, first: int, last: int) -> Fraction:
    entries = LedgerEntry.objects.filter(
        wallet_id=wallet.pk, sequence__range=(first, last), kind=Kind.CREDIT
    )
    counted = entries.values_list("gross").annotate(times=Count("*"))
    return sum((parse_exact(gross or "") * times for gross, times in counted), Fraction(0))
