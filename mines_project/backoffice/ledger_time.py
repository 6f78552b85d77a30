"""From a moment to a place in one ledger, with no index on wallet and time.

Sequences have no gaps and their times never run backwards, so the ledger can be bisected.
"""

import math
from datetime import datetime, timedelta

from django.db.models import F
from django.db.models.lookups import LessThanOrEqual

from mines_project.backoffice.filters import Period
from wallets.models import LedgerEntry, Wallet

_PASSES = 4


def sequence_at(wallet: Wallet, moment: datetime) -> int:
    """Of the last entry made by then, or 0. A longer ledger is cut finer, not more often."""
    parts = math.floor(max(wallet.sequence, 1) ** (1 / _PASSES)) + 2
    found = 0
    for step in (parts**power for power in reversed(range(_PASSES))):
        probes = range(found + step, found + step * parts, step)
        entries = LedgerEntry.objects.filter(wallet_id=wallet.pk, sequence__in=probes)
        # Compared by the database, which can do so with a damaged date too.
        times = entries.values_list("sequence", LessThanOrEqual(F("created_at"), moment))
        found = max((sequence for sequence, by_then in times if by_then), default=found)
    return found


def sequences_in(wallet_id: int, period: Period) -> tuple[int | None, int | None]:
    """The first and last of a wallet's entries in a period. An open end is None."""
    first, last = period.first, period.last
    if not (first or last) or not (
        wallet := Wallet.objects.only("sequence").filter(pk=wallet_id).first()
    ):
        return None, None
    return (
        sequence_at(wallet, first - timedelta.resolution) + 1 if first else None,
        sequence_at(wallet, last) if last else None,
    )
