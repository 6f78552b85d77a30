"""A round is won when its gross is above its stake, whatever the carry makes of its credit."""

from datetime import timedelta
from fractions import Fraction

import pytest
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from rounds import moves
from rounds.games import GAMES
from rounds.pages import statistics
from rounds.results import results_of
from wallets.templatetags.coins import net


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("0", "0"),
        ("-4", "−4"),
        ("1260", "+1,260"),
        ("7/100", "+0.07"),
        ("1/8", "+0.13"),
        ("-2/5", "−0.40"),
        ("1/1000", "+<0.01"),
    ],
)
def test_a_net_keeps_its_fraction(value, text):
    assert net(Fraction(value)) == text


@pytest.mark.parametrize("recent_rounds", [100, 2], ids=["by round", "by day"])
def test_every_page_counts_the_same_wins_and_nets(client, ada, monkeypatch, recent_rounds):
    monkeypatch.setattr(statistics, "RECENT_ROUNDS", recent_rounds)
    small_wins = [ada.win("classic", 1, 10) for _ in range(4)]
    # With one mine, the bottom left cell of Prefix is always safe, and pays 0.96×.
    small_losses = [ada.bank(ada.reveal(ada.start("prefix", 1, 10), 12)) for _ in range(2)]
    assert [each.credit for each in small_wins + small_losses] == [10, 10, 10, 11, 9, 10]

    won = client.get("/history/?outcome=won")
    assert {each.round.id for each in won.context["summaries"]} == {w.id for w in small_wins}
    assertContains(won, '<b class="gain">+0.31</b>', count=4)
    assertContains(client.get(f"/history/{small_losses[1].id}/"), "−0.40<small>not won")
    page = client.get("/statistics/")
    assertContains(page, "4 won")
    assertContains(page, "+0.45<small>on 60 staked")
    assert results_of(ada.wallet).net == Fraction(45, 100)
    assert results_of(ada.wallet, game="prefix").credited == 19


def test_the_ledger_points_out_entries_from_a_clock_that_ran_ahead(client, ada):
    assertNotContains(client.get("/ledger/"), "in the future")
    next_year = timezone.now() + timedelta(days=365)
    moves.start_round(wallet_id=ada.id, game=GAMES["classic"], mines=3, stake=10, now=next_year)
    assertContains(client.get("/ledger/"), "in the future")
