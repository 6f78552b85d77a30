from fractions import Fraction

from tests.support.players import Player


def test_a_new_player_has_nothing_to_report(player):
    figures = player.get("statistics/").json()
    assert (figures["rounds"], figures["net"], figures["actual_return"]) == (0, "0", None)


def test_the_figures_follow_the_players_own_finished_rounds(player):
    won = player.win("classic", mines=1, stake=10)
    player.lose("minefield", stake=20)
    player.start(stake=50)
    Player.create().lose()
    gross = Fraction(won.gross)
    assert won.credit == 10 < gross

    def counts(figures):
        return [figures[name] for name in ("rounds", "wins", "staked", "credited")]

    overall = player.get("statistics/").json()
    assert counts(overall) == [2, 1, 30, 10]
    assert Fraction(overall["net"]) == gross - 30
    assert overall["actual_return"] == float(gross / 30)
    assert counts(player.get("statistics/", {"game": "classic"}).json()) == [1, 1, 10, 10]
    assert player.get("statistics/", {"game": "poker"}).status_code == 400
