"""Uses the client that openapi-python-client generates as `mines_client`, with no edits."""

import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TypeVar
from uuid import uuid4

from mines_client import AuthenticatedClient, Client
from mines_client.api.accounts import sign_up
from mines_client.api.contests import create_contest, join_contest
from mines_client.api.games import get_odds, list_games
from mines_client.api.rounds import bank_round, reveal_cell, start_round
from mines_client.api.seeds import rotate_seeds
from mines_client.api.statements import download_statement
from mines_client.api.wallet import list_entries
from mines_client.models import (
    CredentialsRequest,
    NewContestRequest,
    Problem,
    RevealRequest,
    StartRequest,
)

T = TypeVar("T")
URL, STRICT = sys.argv[1], {"Prefer": "handling=strict"}


def ok(reply: T | Problem | None) -> T:
    if reply is None or isinstance(reply, Problem):
        raise RuntimeError(reply)
    return reply


def play(terms: StartRequest) -> None:
    round = ok(start_round.sync(client=player, body=terms, idempotency_key=str(uuid4()))).round_
    cell = next(option.cell for option in round.options if option.disabled is None)
    if ok(reveal_cell.sync(round.id, client=player, body=RevealRequest(cell))).round_.can_bank:
        ok(bank_round.sync(round.id, client=player))


visitor = Client(URL, headers=STRICT)
account = CredentialsRequest(username=f"python-{uuid4().hex[:8]}", password=str(uuid4()))
token = ok(sign_up.sync(client=visitor, body=account)).token
player = AuthenticatedClient(URL, token=token, headers=STRICT)

games = ok(list_games.sync(client=visitor))
for game in games:
    mines, stake = game.mine_counts[0], game.stakes[0]
    ok(get_odds.sync(game.id, client=visitor, mines=mines, stake=stake))
    play(StartRequest(game=game.id, mines=mines, stake=stake))
play(StartRequest(mines=3, stake=10))

ends_at = datetime.now(UTC) + timedelta(hours=1)
plan = NewContestRequest(title="Generated", game=games[0].id, rounds=1, ends_at=ends_at)
contest = ok(join_contest.sync(ok(create_contest.sync(client=player, body=plan)).id, client=player))
play(StartRequest(game=contest.game, mines=3, stake=contest.stake, contest=contest.id))

page = ok(list_entries.sync(client=player, after=0, page_size=4))
entries = page.results
while page.next_cursor:
    page = ok(list_entries.sync(client=player, cursor=page.next_cursor, page_size=4))
    entries += page.results
print(*(entry.sequence for entry in entries))

ok(rotate_seeds.sync(client=player))
Path("statement.jsonl").write_bytes(ok(download_statement.sync(client=player)).payload.read())
