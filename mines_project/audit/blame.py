"""Tells an edited seed pair from edited rounds.

Only the hash of each round's terms covers a pair's client seed, so an edit to the pair shows as a
fault in every one of its rounds. Those faults are held back until the pair's last round is seen.
"""

from mines_project.audit.findings import Findings
from mines_project.lib.text import counted
from mines_project.statements.records import Fault

TERMS_HASH = "hash of the round's terms"

_FOLLOW_FROM_THE_PAIR = (TERMS_HASH, "board", "picks of an open round")


def pair_fault(number: int, rounds: str) -> Fault:
    expected = f"those in the {TERMS_HASH}"
    return Fault("client seed and commitments", expected, f"others, for {rounds}", pair=number)


class PairBlame:
    """Stands between the checker and `findings`, for the rounds of one pair."""

    def __init__(self, findings: Findings, number: int) -> None:
        self._findings, self._number = findings, number
        self._held = Findings()
        self._rounds = self._with_false_terms = self._with_faults_of_their_own = 0
        self._has_own_fault = False

    def begin_round(self) -> None:
        self._rounds += 1
        self._has_own_fault = False

    def add(self, fault: Fault) -> None:
        if fault.round and fault.what in _FOLLOW_FROM_THE_PAIR:
            self._with_false_terms += fault.what == TERMS_HASH
            self._held.add(fault)
            return
        if fault.round and not self._has_own_fault:
            self._has_own_fault = True
            self._with_faults_of_their_own += 1
        self._findings.add(fault)

    def finish(self) -> None:
        if self._with_false_terms == self._rounds > self._with_faults_of_their_own:
            if self._rounds > 1:
                rounds = f"all {counted(self._rounds, 'round')} of the pair"
                self._findings.add(pair_fault(self._number, rounds))
                return
            self._findings.add(pair_fault(self._number, "its only round, unless that was edited"))
        self._findings.extend(self._held)
