"""Wallets and entries as the API spells them. `schema` describes these shapes."""

from mines_project.lib.api.fields import Document
from mines_project.lib.text import timestamp
from wallets.models import LedgerEntry, Wallet


def wallet_document(wallet: Wallet) -> Document:
    return {
        "balance": wallet.balance,
        "carry": float(wallet.exact_carry),
        "carry_exact": wallet.carry,
        "in_play": wallet.in_play,
        "can_refill": wallet.can_refill,
        "head": {"sequence": wallet.sequence, "hash": wallet.hash.hex()},
    }


def entry_document(entry: LedgerEntry) -> Document:
    return {
        "sequence": entry.sequence,
        "kind": entry.kind,
        "amount": entry.amount,
        "balance": entry.balance,
        "gross": entry.gross,
        "round": entry.round,
        "hash": entry.hash.hex(),
        "created_at": timestamp(entry.created_at),
    }
