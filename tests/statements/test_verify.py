"""`mines verify` against honest, altered and dishonest statements. None needs a database."""

import subprocess
from copy import deepcopy
from fractions import Fraction

import pytest

from mines_project.statements import caveats
from mines_project.statements.reading import Unreadable
from mines_project.statements.verification import MOST_FAULTS, verify
from tests.statements import stranger
from tests.statements.forgery import forge, honestly, sign
from tests.statements.running import mines, saved
from tests.statements.story import CHECKPOINT, EARLIER, STATEMENT, find, lines_of
from tests.support.site import MINES, Site


@pytest.fixture
def lines():
    return lines_of(STATEMENT)


def passes(path):
    try:
        return verify(str(path)).is_sound
    except Unreadable:
        return False


def head_of(lines):
    return f"{lines[-2]['sequence']}:{lines[-2]['hash']}"


def test_the_committed_statement_is_sound_and_its_limits_are_pointed_out(lines):
    status, output = mines("verify", STATEMENT)
    assert status == 0
    verified = len(find(lines, "round")) - 4
    assert f"{verified} verified, 2 with board not yet checkable, 2 with board never" in output
    assert f"Head     {head_of(lines)}" in output
    assert "taken from the file" in output
    assert "reseeded (pairs 4, 5)" in output
    assert "voided 2 rounds" in output
    assert "seed of pair 4 was lost" in output
    assert "chose the client seed of pairs 1, 4, 5, so it could have chosen" in output
    assert "repeats an earlier one in pair 3" in output
    assert "picks are the server's word" in output


def test_the_fixture_holds_every_kind_of_round_and_entry(lines):
    statuses = {"active", "banked", "cleared", "capped", "lost", "abandoned", "voided"}
    assert {round["status"] for round in find(lines, "round")} == statuses
    assert {entry["kind"] for entry in find(lines, "entry")} == {
        *("grant", "debit", "credit", "refill")
    }


def test_only_so_many_client_seeds_are_remembered(monkeypatch):
    monkeypatch.setattr(caveats, "REMEMBERED_CLIENT_SEEDS", 0)
    assert "repeats" not in mines("verify", STATEMENT).output


def test_a_stranger_can_verify_from_the_documentation(lines):
    assert stranger.check_statement(lines) == lines[-2]["balance"]
    stranger.check_signature(lines_of(CHECKPOINT))
    lines[0]["issued_at"] = "later"
    with pytest.raises(AssertionError):
        stranger.check_statement(lines)


def test_it_needs_no_database_and_writes_nothing(tmp_path):
    site = Site(tmp_path)
    done = subprocess.run(
        [*MINES, "verify", "-", "--since", EARLIER],
        env=site.environment(PYTHONPROFILEIMPORTTIME="1"),
        cwd=tmp_path,
        input=STATEMENT.read_bytes(),
        capture_output=True,
    )
    assert (done.returncode, b"is sound" in done.stdout) == (0, True)
    assert list(tmp_path.iterdir()) == []
    assert b"msgspec" in done.stderr
    assert b"kombu" not in done.stderr


def test_a_pinned_key(lines, tmp_path):
    key = lines[0]["public_key"]
    status, output = mines("verify", STATEMENT, f"--key= {key.upper()}\n")
    assert (status, "taken from the file" in output) == (0, False)
    status, output = mines("verify", saved(tmp_path, sign(lines)), f"--key={key}")
    assert (status, f"signing key: expected {key}" in output) == (1, True)
    assert "64 hex digits" in mines("verify", STATEMENT, f"--key={lines[0]['key_id']}").output
    assert "a colon" in mines("verify", STATEMENT, "--head=12").output


def altered(value):
    if isinstance(value, int):
        return value + 1
    return "1" if not value else value[:-1] + ("1" if value[-1] != "1" else "2")


def test_changing_any_one_field_fails_even_if_it_is_signed_again(tmp_path):
    lines = lines_of(EARLIER)
    for index, line in enumerate(lines):
        for name, value in line.items():
            changed = [*lines[:index], line | {name: altered(value)}, *lines[index + 1 :]]
            assert not passes(saved(tmp_path, changed)), (index, name)
            is_open_pick = (name, line.get("status")) == ("picks", "active")
            if 0 < index < len(lines) - 1 and not is_open_pick:
                assert not passes(saved(tmp_path, sign(changed))), (index, name)


@pytest.mark.parametrize("then", [list, sign])
def test_dropping_repeating_or_reordering_any_line_fails(tmp_path, then):
    lines = lines_of(EARLIER)
    assert passes(saved(tmp_path, then(lines)))
    for index in range(len(lines)) if then is list else range(1, len(lines) - 1):
        before, line, after = lines[:index], lines[index], lines[index + 1 :]
        assert not passes(saved(tmp_path, then(before + after))), index
        assert not passes(saved(tmp_path, then([*before, line, line, *after]))), index
        if len(after) > (then is sign):
            assert not passes(saved(tmp_path, then([*before, after[0], line, *after[1:]]))), index


def test_the_forger_is_faithful(lines):
    assert forge(deepcopy(lines))[1:-1] == lines[1:-1]


def move_a_mine(lines):
    round = find(lines, "round")[0]
    taken = {*round["board"].split(","), round["picks"]}
    free = next(cell for cell in range(25) if str(cell) not in taken)
    board = sorted([free, *map(int, round["board"].split(",")[1:])])
    round["board"] = ",".join(map(str, board))


def refill_early(lines):
    credit = find(lines, "entry", kind="credit")[0]
    refill = credit | {"kind": "refill", "gross": None, "round": None}
    lines.insert(lines.index(credit) + 1, refill)


def change(kind, which=0, where=None, **fields):
    return lambda lines: find(lines, kind, **(where or {}))[which].update(fields)


def swap_a_promised_seed(lines):
    find(lines, "pair")[1].update(server_seed="x", server_seed_hash=stranger.hashed("x"))


def call_a_mine_safe(lines):
    round = find(lines, "round")[0]
    round["picks"] = round["board"].split(",")[0]


CHEATS = {
    "board: expected": move_a_mine,
    "nonce: expected 1, found 2": change("round", -1, nonce=2),
    "hash of the server seed: expected": change("pair", server_seed="0" * 64),
    "commitment promised as next": swap_a_promised_seed,
    "balance before a refill: expected under 10": refill_early,
    "gross: expected 45/4, found 11": change("round", gross="11"),
    "mines picked: expected the last pick alone": change("round", status="lost", gross="0"),
    "mines picked: expected none": call_a_mine_safe,
    "picks: expected legal picks": change("round", picks="25"),
    "status: expected cleared, found banked": change("round", 0, {"mines": 24}, status="banked"),
    "status: expected active or lost": change("round", picks=""),
    "reason for voiding": change("round", status="voided", gross="10"),
    "board: expected the mines of a finished round": change("round", board=None),
    "board: expected one that the game can deal": change("round", -2, board="4,8,12"),
    "server seed of the pair before": change("pair", server_seed=None),
    "stake: expected one of": change("round", stake=15),
    "payout cap: expected none": change("round", payout_cap=201),
}


@pytest.mark.parametrize("complaint", CHEATS)
def test_a_dishonest_server_is_caught(lines, tmp_path, complaint):
    CHEATS[complaint](lines)
    status, output = mines("verify", saved(tmp_path, forge(lines)))
    assert status == 1
    assert complaint in output
    assert "keep the file as evidence" in output


@pytest.mark.parametrize("rules", [{"rules_version": 2}, {"game": "hexagons"}])
def test_unknown_rules_need_a_newer_verifier(lines, tmp_path, rules):
    change("round", **rules)(lines)
    status, output = mines("verify", saved(tmp_path, forge(lines)))
    assert status == 2
    assert "a newer verifier is needed" in output
    assert "evidence" not in output


def test_unknown_rules_hide_no_fault_in_another_round(lines, tmp_path):
    change("round", rules_version=2)(lines)
    change("round", -1, nonce=2)(lines)
    status, output = mines("verify", saved(tmp_path, forge(lines)))
    assert status == 1
    assert "nonce: expected 1, found 2" in output
    assert "a newer verifier is needed" in output


def test_unknown_rules_do_not_excuse_a_false_signature(lines, tmp_path):
    edited = forge(lines)
    change("round", rules_version=2)(edited)
    status, output = mines("verify", saved(tmp_path, edited))
    assert status == 1
    assert "The signature does not hold" in output


def one_coin_short(round, carry):
    coins, carry = honestly(round, carry)
    return coins - (round["stake"] == 50), carry


@pytest.mark.parametrize("pay", [one_coin_short, lambda round, _: honestly(round, Fraction(0))])
def test_a_short_payout_and_a_lost_carry_are_named_exactly(lines, tmp_path, pay):
    status, output = mines("verify", saved(tmp_path, forge(lines, pay=pay)))
    assert status == 1
    assert output.splitlines()[1] == (
        f"  line 12: entry 7, round {find(lines, 'round')[2]['id']}: "
        "credit of floor(gross + carry): expected 57, found 56"
    )


def roll_back(lines):
    del lines[-4:-2]


CONSISTENT_REWRITES = {
    "a win turned into an abandon": change("round", -2, status="abandoned", gross="0"),
    "a seed swapped with its commitments": change(
        "pair", -1, server_seed_hash="a" * 64, next_server_seed_hash="b" * 64
    ),
    "a rollback": roll_back,
}


@pytest.mark.parametrize("rewrite", CONSISTENT_REWRITES)
def test_a_consistent_rewrite_needs_something_earlier(lines, tmp_path, rewrite):
    head = head_of(lines)
    CONSISTENT_REWRITES[rewrite](lines)
    path = saved(tmp_path, forge(lines))
    assert mines("verify", path).status == 0
    status, output = mines("verify", path, "--since", STATEMENT)
    assert (status, "of the earlier statement" in output) == (1, True)
    status, output = mines("verify", path, f"--head={head}")
    assert (status, "noted head" in output) == (1, True)


def test_a_statement_extends_itself_and_its_past():
    heads = [f"--head={head_of(lines_of(path))}" for path in (STATEMENT, EARLIER)]
    for earlier in (STATEMENT, EARLIER):
        status, output = mines("verify", STATEMENT, "--since", earlier, *heads)
        assert (status, output.count("Extends")) == (0, 3)
    status, output = mines("verify", EARLIER, "--since", STATEMENT)
    assert (status, "wrong way round" in output) == (1, True)


def test_since_catches_what_the_chain_does_not_cover(tmp_path):
    def extends(earlier, later):
        later_path = saved(tmp_path, forge(later))
        assert passes(later_path)
        return mines("verify", later_path, "--since", saved(tmp_path, forge(earlier), "old")).output

    def with_an_unused_pair(**fields):
        lines = lines_of(STATEMENT)
        roll_back(lines)
        last = find(lines, "pair")[-1]
        lines.insert(-2, last | {"number": 6, "server_seed_hash": "c" * 64} | fields)
        last["retired_at"] = last["created_at"]
        return lines

    assert "is sound" in extends(with_an_unused_pair(), with_an_unused_pair())
    assert "client_seed on line" in extends(
        with_an_unused_pair(), with_an_unused_pair(client_seed="x")
    )
    dropped = lines_of(STATEMENT)
    roll_back(dropped)
    assert "of the earlier statement" in extends(with_an_unused_pair(), dropped)

    other_picks = lines_of(EARLIER)
    round = find(other_picks, "round")[-1]
    round["picks"] = ",".join(reversed(round["picks"].split(",")))
    assert "picks on line" in extends(lines_of(EARLIER), other_picks)

    lost = lines_of(EARLIER)
    round = find(lost, "round")[-1]
    safe, fatal = map(int, round["picks"].split(","))
    board = sorted([fatal, *[cell for cell in range(25) if cell not in (safe, fatal)][:2]])
    round |= {"status": "lost", "gross": "0", "board": ",".join(map(str, board))}
    round["ended_at"] = round["started_at"]
    lost.insert(-2, lost[-3] | {"kind": "credit"})
    assert "status on line" in extends(lines_of(EARLIER), lost)


def test_the_earlier_statement_must_be_genuine_and_the_same_players(tmp_path):
    earlier = lines_of(EARLIER)
    earlier[0]["wallet"] = "another"
    output = mines("verify", STATEMENT, "--since", saved(tmp_path, earlier)).output
    assert "wallet of the earlier statement" in output
    assert "signature of the earlier statement" in output
    resigned = saved(tmp_path, sign(lines_of(EARLIER)))
    assert "signed by another key" in mines("verify", STATEMENT, "--since", resigned).output


def test_a_flood_of_faults_is_cut_short_and_stays_plain_text(lines, tmp_path):
    for entry in find(lines, "entry"):
        entry["kind"] = "\x1b[2J" + "x" * 1000
    status, output = mines("verify", saved(tmp_path, lines))
    assert status == 1
    assert "\x1b" not in output
    assert len(output.splitlines()) < 2 * MOST_FAULTS
    assert "may have been changed after it was signed" in output
