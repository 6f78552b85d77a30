import pytest

from tests.support.sqlite_steps import sqlite_steps


def sequences(page):
    return [entry["sequence"] for entry in page["results"]]


def test_following_a_ledger_skips_nothing_while_it_grows(player):
    player.lose(stake=10)
    seen = []
    for _ in range(4):
        query = {"after": seen[-1] if seen else 0, "page_size": 3}
        seen += sequences(player.get("wallet/entries/", query).json())
        player.lose(stake=10)
    assert seen == list(range(1, 10))


@pytest.mark.parametrize(
    ("first", "expected"), [({}, [7, 6, 5, 4, 3, 2, 1]), ({"after": 1}, [2, 3, 4, 5, 6, 7])]
)
def test_the_cursor_and_the_link_give_the_same_next_page(player, first, expected):
    for _ in range(3):
        player.lose(stake=10)
    page = player.get("wallet/entries/", first | {"page_size": 2}).json()
    seen = sequences(page)
    while cursor := page["next_cursor"]:
        linked = player.get(page["next"].partition("/api/v1/")[2]).json()
        page = player.get("wallet/entries/", {"cursor": cursor, "page_size": 2}).json()
        assert sequences(page) == sequences(linked)
        seen += sequences(page)
    assert (seen, page["next"]) == (expected, None)


@pytest.mark.parametrize(
    "query",
    [{"after": -1}, {"after": "x"}, {"after": 2**63}, {"after": 1, "cursor": "cD0z"}],
)
def test_a_bad_place_is_refused(player, query):
    assert player.get("wallet/entries/", query).json()["code"] == "invalid"


@pytest.mark.only_on("sqlite")
def test_listing_a_rare_game_does_not_read_the_other_rounds(player):
    def cost():
        with sqlite_steps(every=10) as steps:
            assert len(player.get("rounds/", {"game": "minefield"}).json()["results"]) == 1
        return len(steps)

    player.lose("minefield", stake=10)
    cost()
    before = cost()
    for _ in range(60):
        player.abandon(player.start(stake=10))
    assert cost() <= before + 2
