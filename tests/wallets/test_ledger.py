from datetime import timedelta
from fractions import Fraction
from uuid import uuid4

import pytest
from django.db.transaction import TransactionManagementError
from django.utils import timezone

from rounds import moves
from wallets import ledger
from wallets.locking import lock_wallet
from wallets.rules import parse_exact


def entries(player):
    page = player.get("wallet/entries/").json()["results"]
    return [(e["sequence"], e["kind"], e["amount"], e["balance"], e["gross"]) for e in page]


def test_every_finished_round_has_one_debit_and_one_credit(player):
    player.win("classic", stake=100)
    player.lose(stake=20)
    assert entries(player) == [
        (5, "credit", 0, 992, "0"),
        (4, "debit", -20, 992, None),
        (3, "credit", 112, 1012, "225/2"),
        (2, "debit", -100, 900, None),
        (1, "grant", 1000, 1000, None),
    ]
    newest = player.get("wallet/entries/").json()["results"][0]
    assert player.get("wallet/").json()["head"] == {"sequence": 5, "hash": newest["hash"]}


def test_refill_sets_the_balance_to_1000_and_keeps_the_carry(player):
    assert player.post("wallet/refill/").json()["code"] == "refill_not_allowed"
    player.win("classic", stake=100)
    player.go_broke()
    assert player.get("wallet/").json()["can_refill"]
    wallet = player.post("wallet/refill/").json()
    assert (wallet["balance"], wallet["carry_exact"], wallet["can_refill"]) == (1000, "1/2", False)
    assert entries(player)[0][1:4] == ("refill", 998, 1000)
    assert player.post("wallet/refill/").status_code == 409


def test_no_refill_with_ten_coins_or_an_open_round(player):
    for stake in (200, 200, 200, 200, 100, 50, 20, 20):
        player.abandon(player.start(stake=stake))
    assert (player.wallet.balance, player.post("wallet/refill/").status_code) == (10, 409)
    player.start(stake=10)
    assert (player.wallet.balance, player.post("wallet/refill/").status_code) == (0, 409)


def test_a_balance_may_outgrow_32_bits(player):
    for _ in range(3):
        player.reveal_safe(player.start("classic", mines=12, stake=200), 13)
    assert player.get("wallet/").json()["balance"] == 1000 + 3 * (1_029_659_400 - 200)


def test_a_ledgers_time_never_runs_back(player):
    round = player.start()
    late_clock = timezone.now() - timedelta(hours=1)
    ended = moves.abandon_round(wallet_id=player.id, round_id=round.id, now=late_clock).round
    assert ended.ended_at == round.started_at


def test_the_lock_refuses_to_work_outside_a_transaction(transactional_db, player):
    with pytest.raises(TransactionManagementError):
        lock_wallet(player.id)


@pytest.mark.parametrize("text", ["", "2/4", "3/1", "1/0", "-1", "1.5", "01", " 1", "1/", "٣"])
def test_an_exact_value_has_one_spelling(text):
    with pytest.raises(ValueError, match="lowest terms"):
        parse_exact(text)


def test_a_debit_and_its_credit_may_share_a_transaction(player):
    about = {"round": uuid4(), "details_hash": "0" * 64, "now": timezone.now()}
    wallet = lock_wallet(player.id)
    ledger.debit(wallet, stake=10, **about)
    ledger.credit(wallet, gross=Fraction(97, 5), **about)
    assert (player.wallet.balance, player.wallet.carry) == (1009, "2/5")
