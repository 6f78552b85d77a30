"""The ledger's two writes. `mines_project.lib.sql` says why they are written by hand."""

from uuid import UUID

from mines_project.lib.sql import Statement, execute_both
from wallets.models import Wallet


def append_entry(
    wallet: Wallet,
    *,
    kind: str,
    amount: int,
    gross: str | None,
    round: UUID | None,
    details_hash: bytes | None,
) -> None:
    """Insert the entry that left the wallet as it is now, and store the wallet."""
    entry: Statement = (
        """INSERT INTO wallets_ledgerentry
        (wallet_id, sequence, balance, hash, created_at, kind, amount, gross, round, details_hash)
        VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s)""",
        *(wallet.user_id, wallet.sequence, wallet.balance, wallet.hash, wallet.updated_at),
        *(kind, amount, gross, round, details_hash),
    )
    balance: Statement = (
        """UPDATE wallets_wallet
        SET balance = %s, in_play = %s, carry = %s, sequence = %s, hash = %s, updated_at = %s
        WHERE user_id = %s""",
        *(wallet.balance, wallet.in_play, wallet.carry),
        *(wallet.sequence, wallet.hash, wallet.updated_at, wallet.user_id),
    )
    execute_both(entry, balance)
