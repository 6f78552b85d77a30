"""What the database refuses to do to a ledger, whoever asks."""

from mines_project.lib.triggers import Guard, any_changed, never_deleted

_ENTRIES = "wallets_ledgerentry"
_APPEND_ONLY = "the ledger is append-only"

GUARDS = [
    *never_deleted(name="entry", table=_ENTRIES, message=_APPEND_ONLY),
    Guard(name="entry_no_update", table=_ENTRIES, event="UPDATE", message=_APPEND_ONLY),
    Guard(
        name="entry_follows",
        table=_ENTRIES,
        event="INSERT",
        when=f"""NEW.kind <> 'grant' AND NOT EXISTS (
            SELECT 1 FROM {_ENTRIES} previous
            WHERE previous.wallet_id = NEW.wallet_id AND previous.sequence = NEW.sequence - 1
            AND previous.balance + NEW.amount = NEW.balance
            AND (previous.kind = 'debit') = (NEW.kind = 'credit')
            AND (NEW.kind <> 'credit' OR previous.round = NEW.round))""",
        message="an entry must follow from the one before it",
    ),
    # INSERT OR REPLACE deletes the row in its way without firing a delete trigger.
    Guard(
        name="entry_no_replace",
        table=_ENTRIES,
        event="INSERT",
        when=f"""EXISTS (
            SELECT 1 FROM {_ENTRIES} WHERE id = NEW.id
            OR (wallet_id = NEW.wallet_id AND sequence = NEW.sequence))
            OR (NEW.kind = 'debit' AND EXISTS (
            SELECT 1 FROM {_ENTRIES} WHERE round = NEW.round AND kind = 'debit'))
            OR (NEW.kind = 'credit' AND EXISTS (
            SELECT 1 FROM {_ENTRIES} WHERE round = NEW.round AND kind = 'credit'))""",
        message=_APPEND_ONLY,
        vendor="sqlite",
    ),
    *never_deleted(name="wallet", table="wallets_wallet", message="a wallet is kept for ever"),
    Guard(
        name="wallet_keeps_owner",
        table="wallets_wallet",
        event="UPDATE",
        when=any_changed("user_id", "uuid"),
        message="a wallet keeps its owner and its name",
    ),
]
