"""Recomputes a wallet from its ledger."""

from datetime import datetime

from django.db import transaction

from mines_project.lib.mismatches import Mismatch
from mines_project.lib.records import AsText
from wallets.locking import read_locked
from wallets.models import Wallet
from wallets.replay import LedgerReplay
from wallets.selectors import read_entries, read_wallet_state


class BrokenLedger(Exception):
    """The ledger itself is unsound, so nothing can be recomputed from it."""


def rebuild_wallet(wallet_id: int) -> list[Mismatch]:
    """Make the wallet match its ledger, and return what was wrong. Raises BrokenLedger."""
    wallet = Wallet.objects.filter(pk=wallet_id)
    replay = LedgerReplay(wallet.values_list(AsText("uuid"), flat=True).get())
    # The long part runs unlocked, so that the player waits only for what came meanwhile.
    _catch_up(replay, wallet_id)
    with transaction.atomic():
        # Not `lock_wallet`: a damaged row may not load.
        read_locked("SELECT 1 FROM wallets_wallet wallet WHERE wallet.user_id = %s", wallet_id)
        _catch_up(replay, wallet_id)
        stored, true = read_wallet_state(wallet_id), replay.state()
        if not true.sequence or (stored.sequence > true.sequence and stored.hash != true.hash):
            raise BrokenLedger(
                f"its ledger ends at entry {true.sequence}, but the wallet has seen "
                f"{stored.sequence}: entries may have been removed"
            )
        if repairs := replay.differences(stored):
            wallet.update(
                sequence=true.sequence,
                hash=bytes.fromhex(true.hash),
                balance=true.balance,
                in_play=true.in_play,
                carry=true.carry,
                updated_at=datetime.fromisoformat(true.updated_at),
            )
    return repairs


def _catch_up(replay: LedgerReplay, wallet_id: int) -> None:
    for entry in read_entries(wallet_id, after=replay.sequence):
        if mismatches := replay.apply(entry):
            raise BrokenLedger(f"entry {entry.sequence}, {mismatches[0]}")
