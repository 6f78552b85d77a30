"""Proves that a statement extends what a player kept: an earlier statement, or a head."""

from collections import OrderedDict
from collections.abc import Iterable, Iterator
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from mines_project.lib.mismatches import Mismatch, differing
from mines_project.statements.reading import SignedFile
from mines_project.statements.records import PairRecord, Record, RoundRecord
from mines_project.statements.round_checks import ACTIVE, LOST, VOIDED
from mines_project.statements.signing import StatementHeader
from wallets.replay import Entry, WalletState

_outcome = attrgetter("stake", "status", "picks", "board", "gross")


class Head(NamedTuple):
    sequence: int
    hash: str


class NotedHeads:
    def __init__(self, heads: Iterable[Head]) -> None:
        self._ahead = sorted(heads, reverse=True)
        self.changed: list[tuple[Head, str]] = []
        """Each with the hash that its entry has now."""
        self.missing: Head | None = None
        """The newest that the ledger does not reach."""

    def compare(self, record: Record) -> list[Mismatch]:
        found = []
        if type(record) is Entry:
            while self._ahead and self._ahead[-1].sequence == record.sequence:
                if (head := self._ahead.pop()).hash != record.hash:
                    self.changed.append((head, record.hash))
                    found.append(Mismatch("hash of the noted head", head.hash, record.hash))
        elif type(record) is WalletState and self._ahead:
            self.missing = self._ahead[0]
            noted = f"{self.missing.sequence} entries or more, as in the noted head"
            found.append(Mismatch("length of the ledger", noted, record.sequence))
        return found


class Divergence:
    """What became of the earlier statement's history, from the first record that differs."""

    def __init__(self, earlier: Iterable[Record], *, balance: int) -> None:
        """`balance` is the one at which the two histories part."""
        self.changed = 0
        """Rounds that are still there, but not as they were."""
        self.is_rollback = True
        """Whether all that differs is the end of the history, as after restoring a backup."""
        self.balance_before = 0
        self.balance_after = balance
        """After the last of the earlier history that the later one has."""
        self._rounds: OrderedDict[str, RoundRecord] = OrderedDict()
        self._ids_and_hashes: set[str] = set()
        for record in earlier:
            if type(record) is RoundRecord:
                self._rounds[record.id] = record
            elif type(record) is Entry:
                self._ids_and_hashes.add(record.round or record.hash)
            elif type(record) is WalletState:
                self.balance_before = record.balance

    @property
    def gone(self) -> int:
        return len(self._rounds)

    def take_later(self, record: Record) -> None:
        if type(record) is Entry and (record.round or record.hash) in self._ids_and_hashes:
            self.balance_after = record.balance
        if type(record) is not RoundRecord or record.id not in self._rounds:
            return
        if self.changed or record.id != next(iter(self._rounds)):
            self.is_rollback = False
        earlier = self._rounds.pop(record.id)
        if _outcome(earlier) != _outcome(_rewound(record, earlier)):
            self.changed += 1
            # A backup holds a round as it stood, and the reseed that follows voids it.
            self.is_rollback &= record.status in (ACTIVE, VOIDED)


class EarlierStatement:
    """Read in step with the later one, which must begin with the very same records."""

    def __init__(self, file: SignedFile[StatementHeader]) -> None:
        self.file = file
        self._records: Iterator[Record] = iter(file)
        self.divergence: Divergence | None = None
        self._in_step = True
        self._balance = 0

    def compare(self, record: Record) -> list[Mismatch]:
        found = self._compare_next(record) if self._in_step else []
        if self.divergence:
            self.divergence.take_later(record)
        if type(record) is Entry:
            self._balance = record.balance
        return found

    def _compare_next(self, record: Record) -> list[Mismatch]:
        earlier = next(self._records, None)
        if earlier is None or type(earlier) is WalletState:
            self._in_step = False
            return []
        if earlier == (rewound := _rewound(record, earlier)):
            return []
        # Past the first difference, every hash differs too.
        self._in_step = False
        place = f"on line {self.file.line} of the earlier statement"
        self.divergence = Divergence(chain([earlier], self._records), balance=self._balance)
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
