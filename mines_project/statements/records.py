"""A player's history as a stream of plain records. docs/formats.md describes each field."""

from dataclasses import dataclass

import msgspec

from mines_project.lib.mismatches import Mismatch
from mines_project.lib.text import shown
from wallets.replay import Entry, WalletState


class PairRecord(msgspec.Struct, forbid_unknown_fields=True, tag="pair"):
    number: int
    after_sequence: int
    origin: str
    server_seed_hash: str
    next_server_seed_hash: str
    client_seed: str
    client_seed_source: str
    created_at: str
    server_seed: str | None
    retired_at: str | None

    def while_active(self) -> "PairRecord":
        return msgspec.structs.replace(self, server_seed=None, retired_at=None)


class RoundRecord(msgspec.Struct, forbid_unknown_fields=True, tag="round", gc=False):
    id: str
    sequence: int
    pair: int
    nonce: int
    game: str
    rules_version: int
    mines: int
    stake: int
    payout_cap: int | None
    started_at: str
    status: str
    picks: str
    board: str | None
    gross: str | None
    credit: int | None
    ended_at: str | None

    def while_open(self, picks: str) -> "RoundRecord":
        return msgspec.structs.replace(
            self, status="active", picks=picks, board=None, gross=None, credit=None, ended_at=None
        )


Record = Entry | RoundRecord | PairRecord | WalletState


@dataclass(frozen=True, slots=True)
class Fault:
    """A mismatch and its place. The values are short, printable and never secret."""

    what: str
    expected: str
    found: str
    round: str | None = None
    sequence: int | None = None
    pair: int | None = None

    @classmethod
    def of(cls, record: object, mismatch: Mismatch) -> "Fault":
        told = (mismatch.what, shown(mismatch.expected), shown(mismatch.found))
        match record:
            case Entry():
                return cls(*told, round=record.round, sequence=record.sequence)
            case RoundRecord():
                return cls(*told, round=record.id)
            case PairRecord():
                return cls(*told, pair=record.number)
        return cls(*told)

    def __str__(self) -> str:
        names = {"seed pair": self.pair, "entry": self.sequence, "round": self.round}
        place = ", ".join(f"{name} {shown(key)}" for name, key in names.items() if key is not None)
        told = f"{self.what}: expected {self.expected}, found {self.found}"
        return f"{place}: {told}" if place else told
