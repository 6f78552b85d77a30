"""Faults that other Mines servers and wallets have had, where no race is needed."""

import os
from contextlib import suppress
from fractions import Fraction
from itertools import count
from uuid import uuid4

import pytest
from django.db import OperationalError, connection
from django.utils import timezone

from rounds.games.seeds import commitment
from rounds.models import DailyTally, Round, SeedPair
from tests.support.players import Player
from wallets import ledger
from wallets.locking import lock_wallet
from wallets.models import LedgerEntry, Wallet


def everything():
    models = (Wallet, LedgerEntry, Round, SeedPair, DailyTally)
    return [list(model.objects.order_by("pk").values()) for model in models]


@pytest.mark.parametrize("stake", ["0", "-10", "15", "1e-37", "NaN", '"NaN"', "Infinity"])
def test_a_strange_stake_leaves_the_wallet_alone(player, stake):
    before = everything()
    reply = player.post("rounds/", f'{{"mines": 3, "stake": {stake}}}')
    assert (reply.status_code, reply.json()["code"]) == (400, "invalid")
    assert everything() == before


def test_banking_a_round_that_settled_by_itself_shows_the_win(player):
    round = player.reveal_safe(player.start("classic", mines=24))
    reply = player.post(f"rounds/{round.id}/bank/").json()
    assert (reply["round"]["status"], reply["round"]["credit"]) == ("cleared", 2475)
    assert reply["wallet"]["balance"] == 900 + 2475


@pytest.mark.parametrize("move", ["reveal", "bank", "abandon"])
def test_another_players_round_is_not_found(player, move):
    round, stranger = player.reveal_safe(player.start()), Player.create()
    before = everything()
    assert stranger.post(f"rounds/{round.id}/{move}/", {"cell": 5}).status_code == 404
    assert stranger.get(f"rounds/{round.id}/").status_code == 404
    assert everything() == before


def test_a_client_that_lost_its_round_is_shown_a_way_on(player):
    player.start()
    round_id = player.post("rounds/", {"mines": 3, "stake": 10}).json()["round"]
    assert player.get("rounds/", {"status": "active"}).json()["results"][0]["id"] == round_id
    assert player.post(f"rounds/{round_id}/abandon/").status_code == 200
    assert player.post("rounds/", {"mines": 3, "stake": 10}).status_code == 201


def test_small_wins_lose_nothing_to_rounding(player):
    rounds = [player.win("minefield", mines=1, stake=10, picks=1) for _ in range(3)]
    rounds += [player.win("minefield", mines=7, stake=10, picks=2) for _ in range(20)]
    gross = sum(Fraction(round.gross) for round in rounds)
    assert player.wallet.balance + player.wallet.exact_carry == 1000 - 230 + gross


def test_winning_1_94_times_the_smallest_stake_many_times(player):
    """No pick pays exactly this, so it goes to the ledger itself."""
    wallet = lock_wallet(player.id)
    for _ in range(100):
        round = {"round": uuid4(), "details_hash": "0" * 64, "now": timezone.now()}
        ledger.debit(wallet, stake=10, **round)
        ledger.credit(wallet, gross=10 * Fraction("1.94"), **round)
    assert (player.wallet.balance, player.wallet.carry) == (1940, "0")


def test_minefield_with_two_mines_pays_19_40_at_19_picks(player):
    assert player.win("minefield", mines=2, stake=100, picks=19).credit == 1940


def test_each_server_seed_is_fresh_randomness_and_nothing_else(db, monkeypatch):
    """So a commitment or an earlier seed says nothing about a later board."""
    drawn = []
    monkeypatch.setattr("random._urandom", lambda n: drawn.append(os.urandom(n)) or drawn[-1])
    player = Player.create()
    player.rotate("mine")
    player.reseed()
    fresh = {commitment(bytes_.hex()) for bytes_ in drawn if len(bytes_) == 32}
    promised = SeedPair.objects.values_list("server_seed_hash", "next_server_seed_hash")
    assert {each for pair in promised for each in pair} == fresh
    assert len(fresh) == 5


def after_a_safe_pick(move):
    def prepare(player):
        round = player.reveal_safe(player.start("classic"))
        return lambda: move(player, round)

    return prepare


def when_broke(player):
    player.go_broke()
    return player.refill


@pytest.mark.parametrize(
    "prepare",
    [
        pytest.param(lambda player: player.start, id="start"),
        pytest.param(lambda player: player.rotate, id="rotate"),
        pytest.param(when_broke, id="refill"),
        pytest.param(after_a_safe_pick(Player.reveal_safe), id="safe"),
        pytest.param(after_a_safe_pick(Player.reveal_mine), id="mine"),
        pytest.param(after_a_safe_pick(Player.bank), id="bank"),
        pytest.param(after_a_safe_pick(Player.abandon), id="abandon"),
        pytest.param(after_a_safe_pick(lambda player, round: player.reseed()), id="reseed"),
    ],
)
def test_a_failure_after_any_write_leaves_no_trace(transactional_db, prepare):
    move = prepare(Player.create())
    before = everything()
    for failing_write in count(1):
        writes = count(1)

        def fail(execute, sql, *rest, writes=writes, failing_write=failing_write):
            result = execute(sql, *rest)
            if sql.startswith(("INSERT", "UPDATE", "WITH")) and next(writes) == failing_write:
                raise OperationalError("The power went.")
            return result

        with suppress(OperationalError), connection.execute_wrapper(fail):
            move()
            break
        assert everything() == before
    assert failing_write > 1
    assert everything() != before


def test_reading_a_balance_never_touches_the_ledger(player, django_assert_num_queries):
    """Which is why 100,000 entries cost nothing; `make bench` times it."""
    player.win()
    assert player.token
    with django_assert_num_queries(2) as queries:
        assert player.get("wallet/").json()["head"]["sequence"] == 3
    assert not any("ledgerentry" in query["sql"] for query in queries)
