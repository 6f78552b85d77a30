"""Proves that a statement extends what a player kept: an earlier statement, or a head."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mines_project.lib.mismatches import Mismatch, differing
from mines_project.statements.reading import SignedFile
from mines_project.statements.records import PairRecord, Record, RoundRecord
from mines_project.statements.round_checks import ACTIVE, LOST
from mines_project.statements.signing import StatementHeader
from wallets.replay import Entry, WalletState


class Head(NamedTuple):
    sequence: int
    hash: str


class NotedHeads:
    def __init__(self, heads: Iterable[Head]) -> None:
        self._ahead = sorted(heads, reverse=True)

    def compare(self, record: Record) -> list[Mismatch]:
        found = []
        if type(record) is Entry:
            while self._ahead and self._ahead[-1].sequence == record.sequence:
                found += differing(("hash of the noted head", self._ahead.pop().hash, record.hash))
        elif type(record) is WalletState and self._ahead:
            noted = f"{self._ahead[0].sequence} entries or more, as in the noted head"
            found.append(Mismatch("length of the ledger", noted, record.sequence))
        return found


class EarlierStatement:
    """Read in step with the later one, which must begin with the very same records."""

    def __init__(self, file: SignedFile[StatementHeader]) -> None:
        self.file = file
        self._records: Iterator[Record] = iter(file)
        self._in_step = True

    def compare(self, record: Record) -> list[Mismatch]:
        earlier = next(self._records, None) if self._in_step else None
        if earlier is None or type(earlier) is WalletState:
            self._in_step = False
            return []
        if earlier == (rewound := _rewound(record, earlier)):
            return []
        # Past the first difference, every hash differs too.
        self._in_step = False
        place = f"on line {self.file.line} of the earlier statement"
        if type(earlier) is not type(rewound):
            return [Mismatch(f"record {place}", _describe(earlier), _describe(rewound))]
        return differing(
            *(
                (f"{name} {place}", getattr(earlier, name), getattr(rewound, name))
                for name in earlier.__struct_fields__
            )
        )

    def finish(self) -> list[Mismatch]:
        for _ in self._records:
            pass
        if self.file.is_genuine:
            return []
        return [Mismatch("signature of the earlier statement", "a valid one", "an invalid one")]


def _rewound(record: Record, earlier: Record) -> Record:
    """An active pair may since have been retired, and an open round played on."""
    if isinstance(record, PairRecord) and isinstance(earlier, PairRecord):
        return record.while_active() if earlier.retired_at is None else record
    if (
        isinstance(record, RoundRecord)
        and isinstance(earlier, RoundRecord)
        and earlier.status == ACTIVE
    ):
        goes_on = not earlier.picks or f"{record.picks},".startswith(f"{earlier.picks},")
        # A pick that was shown to be safe cannot become the mine that lost the round.
        turned_fatal = record.status == LOST and record.picks == earlier.picks
        if turned_fatal:
            return record
        return record.while_open(earlier.picks if goes_on else record.picks)
    return record


def _describe(record: Record) -> str:
    match record:
        case Entry():
            return f"entry {record.sequence}"
        case RoundRecord():
            return f"round {record.id}"
        case PairRecord():
            return f"seed pair {record.number}"
    return "the end of the history"
