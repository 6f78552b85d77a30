"""The audit's recount of standings, and their repair."""

import pytest

from mines_project.contests import recount
from mines_project.contests.recount import rebuild_standings, wrong_standings
from tests.support.contests import Contestant, end, host_contest, table_of
from tests.support.players import Player
from tests.support.tampering import behind_the_back

pytestmark = pytest.mark.django_db


@pytest.fixture
def ann():
    ann = Contestant(host_contest(), nickname="Ann")
    ann.win(picks=2)
    ann.lose()
    Player(ann.user).win("classic", stake=10, picks=3)
    return ann


def faults(player):
    return [fault.what.partition(" in contest")[0] for _, fault in wrong_standings([player.id])]


@pytest.mark.parametrize(
    ("column", "value"),
    [("points", "9000"), ("points", "x"), ("sort_key", "9"), ("rounds_played", 1)],
)
def test_a_wrong_standing_is_found_and_rebuilt_even_when_final(ann, column, value):
    end(ann.contest)
    right = table_of(ann.contest)
    assert faults(ann) == rebuild_standings(ann.id) == []
    behind_the_back(f"UPDATE contests_entrant SET {column} = %s", value)
    assert faults(ann) == [column]
    assert [change.found for change in rebuild_standings(ann.id)] == [value]
    assert (faults(ann), table_of(ann.contest)) == ([], right)


@pytest.mark.parametrize(
    ("tampering", "fault"),
    [
        ("UPDATE rounds_round SET scored = false WHERE status = 'lost'", "scored of round 2"),
        ("UPDATE rounds_round SET contest = NULL WHERE nonce = 0", "id of round 1"),
        (
            "UPDATE rounds_round SET contest = (SELECT id FROM contests_contest), scored = true",
            "id of round 3",
        ),
        ("UPDATE contests_contest SET rounds = 1", "turns used"),
        ("UPDATE contests_contest SET mines = 4", "mines of round 1"),
        ("UPDATE contests_contest SET ends_at = starts_at", "scored of round 1"),
        ("UPDATE contests_contest SET finished = true", "final"),
        ("UPDATE contests_entrant SET ranked = false", "ranked"),
        ("DELETE FROM contests_entrant", "entrant"),
    ],
)
def test_other_tampering_is_named_and_changes_no_standing(ann, tampering, fault):
    behind_the_back(tampering)
    assert fault in faults(ann)
    assert rebuild_standings(ann.id) == []


@pytest.mark.only_on("sqlite")
def test_a_damaged_value_is_reported(ann):
    behind_the_back("UPDATE contests_contest SET rounds = 'many'")
    assert faults(ann) == ["records"]


def test_a_round_that_ends_during_the_recount_is_no_fault(ann, monkeypatch):
    read_rounds = recount._rounds

    def play_then_read(wallet_ids):
        ann.win()
        return read_rounds(wallet_ids)

    monkeypatch.setattr(recount, "_rounds", play_then_read)
    assert faults(ann) == []
