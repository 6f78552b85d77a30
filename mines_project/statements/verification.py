"""Checks a statement offline: no database, no network, and nothing written."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack

from mines_project.lib.mismatches import Mismatch, differing
from mines_project.lib.text import shown
from mines_project.statements.caveats import Caveats
from mines_project.statements.checker import Bookmark, Checker
from mines_project.statements.continuity import EarlierStatement, Head, NotedHeads
from mines_project.statements.reading import SignedFile, Unreadable, open_signed
from mines_project.statements.records import Fault, PairRecord, Record, RoundRecord
from mines_project.statements.signing import StatementHeader
from rounds.games import find_game
from wallets.replay import LedgerReplay, WalletState

# Past this many, only the signature is still checked.
MOST_FAULTS = 20


class Verification:
    def __init__(self, file: SignedFile[StatementHeader]) -> None:
        self.file = file
        self.faults: list[tuple[int, Fault]] = []
        self.caveats = Caveats()
        self.wallet: WalletState | None = None
        self.earlier: StatementHeader | None = None
        self.stopped_early = False
        self.unknown_rules: str | None = None
        self._unknown_round: str | None = None

    @property
    def is_sound(self) -> bool:
        return not self.faults

    def check(
        self, *, key: str | None, heads: Sequence[Head], earlier: EarlierStatement | None
    ) -> None:
        header = self.file.header
        if key is not None:
            self._add(differing(("signing key", key, header.public_key)))
        if earlier:
            self.earlier = earlier.file.header
            self._add(
                differing(("wallet of the earlier statement", self.earlier.wallet, header.wallet))
            )
        kept: list[EarlierStatement | NotedHeads] = [NotedHeads(heads)] if heads else []
        self._check_records([earlier, *kept] if earlier else kept)
        if earlier:
            self._add(earlier.finish())
        if not self.file.is_genuine:
            self._add([Mismatch("signature", f"one by key {header.key_id}", "an invalid one")])

    def _check_records(self, kept: Sequence[EarlierStatement | NotedHeads]) -> None:
        checker = Checker(Bookmark(LedgerReplay(self.file.header.wallet)), self._report_if_known)
        for record in self.file:
            if len(self.faults) >= MOST_FAULTS:
                self.stopped_early = True
                continue
            if self.wallet is not None:
                self._add([Mismatch("line after the wallet", "the signature", "another")], record)
                continue
            if type(record) is RoundRecord:
                self._look_up_rules(record)
            checker.take(record)
            for evidence in kept:
                self._add(evidence.compare(record), record)
            if type(record) is RoundRecord:
                self.caveats.take_round(record)
            elif type(record) is PairRecord:
                self.caveats.take_pair(record)
            elif type(record) is WalletState:
                self.wallet = record
        if self.wallet is None and not self.stopped_early:
            self._add([Mismatch("line before the signature", "the wallet", "another")])

    def _look_up_rules(self, round: RoundRecord) -> None:
        try:
            find_game(round.game, round.rules_version)
        except LookupError:
            self._unknown_round = round.id
            self.unknown_rules = (
                f"Rounds of {shown(round.game)}, rules version {round.rules_version}, could not "
                "be checked: a newer verifier is needed. Upgrade Mines and try again."
            )

    def _report_if_known(self, fault: Fault) -> None:
        """Unknown rules are no fault, but neither do they excuse a fault in another round."""
        if fault.round is None or fault.round != self._unknown_round:
            self._report(fault)

    def _add(self, mismatches: Iterable[Mismatch], record: Record | None = None) -> None:
        for mismatch in mismatches:
            self._report(Fault.of(record, mismatch))

    def _report(self, fault: Fault) -> None:
        self.faults.append((self.file.line, fault))


def verify(
    path: str, *, key: str | None = None, since: str | None = None, heads: Sequence[Head] = ()
) -> Verification:
    """Raises Unreadable."""
    with ExitStack() as stack:

        def opened(name: str) -> SignedFile[StatementHeader]:
            return stack.enter_context(open_signed(name, header=StatementHeader, records=Record))

        verification = Verification(opened(path))
        earlier = None if since is None else EarlierStatement(opened(since))
        verification.check(key=key, heads=heads, earlier=earlier)
    if verification.unknown_rules and verification.is_sound:
        raise Unreadable(f"{path}: {verification.unknown_rules}")
    return verification
