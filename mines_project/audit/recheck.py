"""Checks one round again, at a cost that does not depend on the history before it."""

from fractions import Fraction
from typing import NamedTuple

from mines_project.audit.blame import TERMS_HASH, pair_fault
from mines_project.audit.wallet_checks import open_seal
from mines_project.lib.mismatches import Mismatch, differing
from mines_project.lib.records import AsText
from mines_project.statements.history import PAIRS, ROUNDS
from mines_project.statements.pair_checks import check_pair, revealed_seed
from mines_project.statements.records import Fault, PairRecord, RoundRecord
from mines_project.statements.round_checks import ACTIVE, check_credit, check_debit, check_play
from rounds.models import Round, SeedPair
from wallets.models import Wallet
from wallets.replay import Entry, LedgerReplay, read_gross
from wallets.selectors import read_entries


class RoundCheck(NamedTuple):
    faults: list[Fault]
    board_checked: bool


def check_round(round: Round) -> RoundCheck:
    """Only a replay knows the carry, so a credit may be its gross rounded either way."""
    wallet_id, sequence = round.wallet_id, round.sequence
    # In this order, so that a move or a rotation in between leaves nothing missing.
    *_, record = ROUNDS.read(wallet_id, after=sequence - 1, up_to=sequence)
    own_pair = SeedPair.objects.filter(wallet_id=wallet_id, number=record.pair)
    sealed = next(iter(list(own_pair.values_list(AsText("sealed_seed"), flat=True))), None)
    pair = next(PAIRS.read(wallet_id, after=record.pair - 1, up_to=record.pair), None)
    if pair is None:
        return RoundCheck([Fault.of(record, Mismatch("seed pair", "its player's", None))], False)
    found, seed = check_pair(pair), revealed_seed(pair)
    if pair.retired_at is None:
        seed = open_seal(sealed, wallet_id=wallet_id, promised=pair.server_seed_hash)
        if seed is None:
            found.append(Mismatch("sealed seed", "one that opens", "another"))
    found += check_play(record, pair, seed)
    found += _check_nonce(round, record)
    found += _check_entries(wallet_id, record, pair)
    faults = [Fault.of(record, mismatch) for mismatch in found]
    if _has_false_terms(found) and _another_round_has_false_terms(round, pair):
        faults.insert(0, pair_fault(pair.number, "this round and another"))
    return RoundCheck(faults, seed is not None)


def _has_false_terms(found: list[Mismatch]) -> bool:
    return any(mismatch.what == TERMS_HASH for mismatch in found)


def _another_round_has_false_terms(round: Round, pair: PairRecord) -> bool:
    others = Round.objects.filter(seed_pair=round.seed_pair_id).exclude(pk=round.pk)
    sequence = others.order_by("nonce").values_list("sequence", flat=True).first()
    return isinstance(sequence, int) and any(
        _has_false_terms(_check_entries(round.wallet_id, other, pair))
        for other in ROUNDS.read(round.wallet_id, after=sequence - 1, up_to=sequence)
    )


def _check_nonce(round: Round, record: RoundRecord) -> list[Mismatch]:
    earlier = Round.objects.filter(wallet_id=round.wallet_id, sequence__lt=record.sequence)
    before = earlier.order_by("-sequence").values_list("seed_pair", "nonce").first()
    follows = before is not None and before[0] == round.seed_pair_id and isinstance(before[1], int)
    return differing(("nonce", before[1] + 1 if before and follows else 0, record.nonce))


def _check_entries(wallet_id: int, round: RoundRecord, pair: PairRecord) -> list[Mismatch]:
    wanted = list(range(round.sequence - 1, round.sequence + (1 if round.status == ACTIVE else 2)))
    entries = list(read_entries(wallet_id, after=wanted[0] - 1, up_to=wanted[-1]))
    uuids = list(Wallet.objects.filter(pk=wallet_id).values_list(AsText("uuid"), flat=True))
    if not uuids:
        return [Mismatch("wallet", "the round's own", None)]
    if (present := [entry.sequence for entry in entries]) != wanted:
        return [Mismatch("entries", wanted, present)]
    before, debit, *credits = entries
    ledger = LedgerReplay(
        uuids[0], before.sequence, before.hash, before.balance, updated_at=before.created_at
    )
    found = ledger.apply(debit) + check_debit(round, pair, debit)
    for credit in credits:
        ledger.carry_numerator, ledger.carry_denominator = _least_carry(credit).as_integer_ratio()
        found += ledger.apply(credit) + check_credit(round, credit)
    return found


def _least_carry(credit: Entry) -> Fraction:
    """The smallest carry that explains the credit, if any does."""
    shortfall = credit.amount - (read_gross(credit.gross) or Fraction(0))
    return shortfall if 0 < shortfall < 1 else Fraction(0)
