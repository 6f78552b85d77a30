"""What docs/database.md says that the database refuses, tried in plain SQL."""

import sqlite3
from contextlib import closing

import pytest
from django.db import IntegrityError, connection, transaction
from django.db.models import ProtectedError

from mines_project.lib import triggers

ENTRY = "wallet_id, sequence, amount, balance, created_at, round, kind, gross, details_hash, hash"
ROUND = (
    "id, wallet_id, seed_pair_id, nonce, sequence, started_at, ended_at, credit, stake, mines, "
    "rules_version, game, status, picks, board, gross"
)
NEW_ID = f"'{'a' * 32}'"


def copy(table, columns, where, **changed):
    values = ", ".join(str(changed.get(name, name)) for name in columns.split(", "))
    return f"INSERT INTO {table} ({columns}) SELECT {values} FROM {table} WHERE {where}"


def entry(where, **changed):
    return copy("wallets_ledgerentry", ENTRY, where, **changed)


def another_round(where, **changed):
    return copy("rounds_round", ROUND, where, **{"id": NEW_ID, "sequence": 99, **changed})


def run(sql):
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(sql)
        return cursor.rowcount


@pytest.fixture
def history(player):
    """Entries 1 to 5 and a retired pair, then an open round with one pick as entry 6."""
    player.lose()
    player.rotate()
    player.lose()
    player.reveal_safe(player.start())
    return player


@pytest.mark.parametrize(
    "sql",
    [
        "UPDATE wallets_ledgerentry SET amount = amount",
        "DELETE FROM wallets_ledgerentry WHERE sequence = 6",
        "UPDATE wallets_wallet SET balance = -1",
        f"UPDATE wallets_wallet SET uuid = {NEW_ID}",
        "DELETE FROM wallets_wallet",
        entry("sequence = 6", sequence=8, kind="'credit'", amount=0, gross="'0'"),
        entry("sequence = 6", sequence=7, kind="'credit'", amount=5, gross="'5'"),
        entry("sequence = 6", sequence=7, balance="balance + amount", round=NEW_ID),
        entry("sequence = 5", sequence=7, balance=700),
        entry("sequence = 1", sequence=7),
        "UPDATE rounds_round SET credit = 5 WHERE status = 'lost'",
        "UPDATE rounds_round SET stake = 200 WHERE status = 'active'",
        "UPDATE rounds_round SET payout_cap = 500 WHERE status = 'active'",
        "UPDATE rounds_round SET picks = '' WHERE status = 'active'",
        "UPDATE rounds_round SET picks = picks || '0' WHERE status = 'active'",
        "UPDATE rounds_round SET board = '1,2,3' WHERE status = 'active'",
        "UPDATE rounds_round SET status = 'banked' WHERE status = 'active'",
        "DELETE FROM rounds_round WHERE status = 'lost'",
        another_round("status = 'active'", nonce=9),
        another_round("sequence = 4"),
        another_round("sequence = 2", nonce=9),
        "UPDATE rounds_seedpair SET client_seed = 'x' WHERE retired_at IS NULL",
        "UPDATE rounds_seedpair SET sealed_seed = sealed_next_seed WHERE retired_at IS NULL",
        "UPDATE rounds_seedpair SET server_seed = 'x' WHERE retired_at IS NOT NULL",
        "DELETE FROM rounds_seedpair",
    ],
)
def test_the_database_refuses(history, sql):
    with pytest.raises(IntegrityError):
        run(sql)


def test_it_allows_what_a_move_would_write(history):
    assert run(entry("sequence = 6", sequence=7, kind="'credit'", amount=0, gross="'0'")) == 1
    assert run("UPDATE rounds_round SET picks = picks || ',0' WHERE status = 'active'") == 1


def test_a_round_is_debited_once(player):
    player.lose()
    with pytest.raises(IntegrityError):
        run(entry("sequence = 2", sequence=4, balance=800))


@pytest.mark.parametrize("sequence", [2, 3], ids=["debit", "credit"])
def test_a_round_has_each_entry_once_even_without_the_triggers(player, sequence):
    player.lose()
    with triggers.lifted(), pytest.raises(IntegrityError):
        run(entry(f"sequence = {sequence}", sequence=4))


def test_deleting_a_user_cannot_take_their_history(history):
    with pytest.raises(ProtectedError):
        history.user.delete()


@pytest.mark.only_on("postgresql")
@pytest.mark.parametrize("table", ["wallets_ledgerentry", "rounds_round", "wallets_wallet"])
def test_truncate_is_refused(db, table):
    with pytest.raises(IntegrityError):
        run(f"TRUNCATE {table} CASCADE")


@pytest.mark.only_on("sqlite")
@pytest.mark.parametrize("table", ["wallets_ledgerentry", "rounds_round", "rounds_seedpair"])
def test_replace_is_refused_even_without_recursive_triggers(transactional_db, player, table):
    player.lose()
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as outsider:
        replace = f"INSERT OR REPLACE INTO {table} SELECT * FROM {table}"
        with pytest.raises(sqlite3.IntegrityError, match=r"append-only|kept for ever"):
            outsider.execute(replace)


def test_migrations_leave_every_trigger_in_place_and_a_dropped_one_is_noticed(db):
    assert triggers.missing() == []
    on_table = " ON wallets_ledgerentry" if connection.vendor == "postgresql" else ""
    run(f"DROP TRIGGER entry_no_update{on_table}")
    assert [guard.name for guard in triggers.missing()] == ["entry_no_update"]
    assert [guard.name for guard in triggers.install()] == ["entry_no_update"]
    assert triggers.missing() == []
