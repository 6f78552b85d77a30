"""What a round's page may vouch for."""

import math
from typing import NamedTuple

from django.core.exceptions import ObjectDoesNotExist

from mines_project.audit.recheck import check_round
from mines_project.lib.damage import DAMAGE, despite_damage
from mines_project.statements.records import Fault
from rounds.models import Round
from rounds.replay import RoundReplay, replay
from wallets.carry import is_from_ledger
from wallets.models import Wallet


class Examined(NamedTuple):
    faults: list[Fault]
    checked: str
    board_checked: bool
    carry_unchecked: bool
    replay: RoundReplay | None


def examine(round: Round, *, trust_wallet: bool) -> Examined:
    """Deep in a ledger the carry comes from the wallet, so it is shown only if that is trusted."""
    check = check_round(round)
    carry_unchecked = not round.is_open and not is_from_ledger(round.sequence + 1)
    try:
        round.wallet = despite_damage(Wallet.objects.all()).get(pk=round.wallet_id)
        replayed = replay(round)
    except (*DAMAGE, ObjectDoesNotExist):
        replayed = None
    faults = list(check.faults)
    if replayed and (rounding := replayed.rounding) and rounding.total is not None:
        due = math.floor(rounding.total)
        if carry_unchecked and not (trust_wallet and due == rounding.credit):
            replayed = replayed._replace(rounding=rounding._replace(carry_before=None))
        elif due != rounding.credit:
            faults.append(
                Fault("credit, by the ledger's own carry", str(due), str(rounding.credit))
            )
    checked = "picks and debit" if round.is_open else "board, picks, payout and entries"
    return Examined(faults, checked, check.board_checked, carry_unchecked, replayed)
