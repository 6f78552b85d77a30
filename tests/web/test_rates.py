import pytest
from limits import RateLimitItemPerHour

from mines_project.lib import rates
from tests.support.players import Player

THREE = RateLimitItemPerHour(3)


@pytest.fixture(autouse=True)
def _low_limits(settings, monkeypatch):
    settings.MINES_RATE_LIMITS = True
    monkeypatch.setattr(rates, "RATES", dict.fromkeys(rates.RATES, THREE))
    rates.counters.cache_clear()


@pytest.mark.parametrize(
    "call",
    [
        lambda player: player.post("rounds/", {"mines": 3, "stake": 10}),
        lambda player: player.post("seeds/rotate/"),
        lambda player: player.get("games/prefix/odds/", {"mines": 3, "stake": 10}),
        lambda player: player.post("games/prefix/draw/"),
        lambda player: player.get("statement/"),
    ],
)
def test_a_fast_bot_is_told_when_to_come_back(player, call):
    *allowed, refused = (call(player) for _ in range(4))
    assert 429 not in [reply.status_code for reply in allowed]
    assert (refused.status_code, refused.json()["code"]) == (429, "rate_limited")
    assert 3500 < int(refused["Retry-After"]) <= 3600


def test_players_behind_one_address_have_a_limit_each(player):
    assert [player.post("seeds/rotate/").status_code for _ in range(4)][-1] == 429
    assert Player.create().post("seeds/rotate/").status_code == 200


def test_limits_can_be_turned_off(player, settings):
    settings.MINES_RATE_LIMITS = False
    assert {player.post("seeds/rotate/").status_code for _ in range(5)} == {200}


def test_processes_share_a_count_through_redis_and_keep_their_own_without_it(redis_server):
    first, second = rates.Counters(redis_server.url), rates.Counters(redis_server.url)

    def allowed(*processes):
        return [each.wait_for(THREE, "moves", "ada") is None for each in processes]

    assert allowed(first, second, first, second) == [True, True, True, False]
    redis_server.kill()
    assert allowed(first, first, first, first, second) == [True, True, True, False, True]
