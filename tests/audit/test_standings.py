import pytest

from mines_project.audit.runs import audit_now
from mines_project.contests import rules
from tests.statements.running import mines
from tests.support.contests import Contestant, host_contest, table_of
from tests.support.tampering import behind_the_back


@pytest.fixture
def winner(db):
    contest = host_contest()
    winner = Contestant(contest)
    winner.win()
    Contestant(contest).lose()
    assert audit_now().verdict == "sound"
    return winner


def test_edited_standings_are_found_until_they_are_rebuilt(winner):
    table = table_of(winner.contest)
    behind_the_back("UPDATE contests_entrant SET points = '999' WHERE wallet_id = %s", winner.id)
    for scope in ("full", "changed"):
        (finding,) = audit_now(scope).findings.all()
        assert (finding.wallet_id, finding.found) == (winner.id, "999")
        assert finding.what == f"points in contest {winner.contest.pk}"
    assert "changed points in contest" in mines("rebuild").output
    assert (audit_now("changed").verdict, table_of(winner.contest)) == ("sound", table)


@pytest.mark.only_on("sqlite")
def test_a_damaged_contest_is_a_finding_and_its_standings_are_left_alone(winner):
    behind_the_back("UPDATE contests_contest SET rounds = 'many'")
    run = audit_now()
    assert (run.verdict, run.wallets_checked) == ("unsound", 3)
    assert "changed" not in mines("rebuild").output


def test_a_recount_that_fails_stops_neither_the_audit_nor_the_rebuild(winner, monkeypatch):
    monkeypatch.setattr(rules, "points_for", lambda gross: 1 / 0)
    run = audit_now()
    assert run.findings.filter(what="record of contests", found="ZeroDivisionError").count() == 2
    status, output = mines("rebuild")
    assert (status, output.count("refused, because a stored value cannot be read")) == (1, 2)
