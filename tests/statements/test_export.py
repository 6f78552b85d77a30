from datetime import UTC, datetime

import pytest
from django.conf import settings
from django.test import Client

from mines_project.lib import records
from mines_project.statements.export import statement_chunks
from mines_project.statements.models import ServerKey
from mines_project.statements.server_keys import adopt_keys
from rounds.sealing import active_seed
from rounds.selectors import active_pair
from tests.statements import story, stranger
from tests.statements.running import mines, saved
from tests.statements.story import find, lines_of, statement_of
from tests.support.players import Player


def test_a_real_history_verifies_and_extends_its_past(player, tmp_path):
    Player.create().win()
    story.begin(player)
    earlier = saved(tmp_path, statement_of(player), "earlier")
    head = player.get("wallet/").json()["head"]
    story.go_on(player)
    reply = player.get("statement/")
    assert reply["Content-Disposition"].startswith('attachment; filename="mines-statement-')
    content = b"".join(reply.streaming_content)
    key = Client().get("/api/v1/keys/").json()[0]["public_key"]
    status, output = mines(
        *("verify", saved(tmp_path, content), "--since", earlier),
        *(f"--key={key}", f"--head={head['sequence']}:{head['hash']}"),
    )
    assert status == 0, output
    lines = lines_of(content)
    assert stranger.check_statement(lines) == player.wallet.balance
    assert b"".join(map(stranger.canonical, lines)) == content


def test_a_new_player_has_a_statement(player, tmp_path):
    assert "0 verified" in mines("verify", saved(tmp_path, statement_of(player))).output


def test_it_holds_no_secret(player):
    player.win()
    player.reveal_safe(player.start())
    content, pair = statement_of(player), active_pair(player.id)
    for secret in (active_seed(pair), pair.sealed_seed.hex(), pair.sealed_next_seed.hex()):
        assert secret.encode() not in content
    assert find(lines_of(content), "round", status="active")[0]["board"] is None


@pytest.mark.parametrize("keys_per_page", [1, 3, 2000])
def test_it_is_the_history_as_it_stood_however_late_it_is_read(player, monkeypatch, keys_per_page):
    story.begin(player)
    at_once = lines_of(statement_of(player))
    monkeypatch.setattr(records, "KEYS_PER_PAGE", keys_per_page)
    chunks = statement_chunks(player.id)
    story.go_on(player)
    assert lines_of(b"".join(chunks))[1:-1] == at_once[1:-1]


def test_a_time_on_the_second_keeps_its_six_decimals(db, tmp_path):
    player = Player.create(date_joined=datetime(2026, 1, 2, 3, 4, 5, tzinfo=UTC))
    content = statement_of(player)
    assert b'"2026-01-02T03:04:05.000000Z"' in content
    assert mines("verify", saved(tmp_path, content)).status == 0


@pytest.mark.parametrize(
    "accept", ["*/*", "application/json", "application/jsonl", "application/x-ndjson", "text/html"]
)
def test_any_accept_header_will_do(player, accept):
    reply = player.get("statement/", Accept=accept)
    assert (reply.status_code, reply["Content-Type"]) == (200, "application/x-ndjson")


def test_a_generated_client_gets_it_as_a_plain_file(player, client, tmp_path):
    reply = player.get("statement/", Accept="application/octet-stream")
    assert reply["Content-Type"] == "application/octet-stream"
    assert mines("verify", saved(tmp_path, b"".join(reply.streaming_content))).status == 0
    schema = client.get("/api/v1/schema/?format=json").json()
    (route,) = (route for path, route in schema["paths"].items() if path.endswith("/statement/"))
    types = list(route["get"]["responses"]["200"]["content"])
    assert types == ["application/octet-stream", "application/x-ndjson"]


def test_a_page_s_download_asks_to_sign_in_first(player, client, tmp_path):
    assert client.get("/statement/").url == "/accounts/login/?next=/fairness/%23statement"
    client.force_login(player.user)
    content = b"".join(client.get("/statement/").streaming_content)
    assert mines("verify", saved(tmp_path, content)).status == 0


def test_it_takes_a_token_or_a_login(player, client):
    assert client.get("/api/v1/statement/").json()["code"] == "not_authenticated"
    client.force_login(player.user)
    header = lines_of(b"".join(client.get("/api/v1/statement/").streaming_content))[0]
    assert header["wallet"] == str(player.wallet.uuid)


def test_every_key_is_published_newest_first(player, client):
    for digit in "121":
        ServerKey.objects.create(public_key=digit * 64, seal_fingerprint="")
    adopt_keys()
    keys = client.get("/api/v1/keys/").json()
    ours = settings.MINES_KEYS.public_key.hex()
    assert [key["public_key"] for key in keys] == [ours, "1" * 64, "2" * 64]
    key_id = lines_of(statement_of(player))[0]["key_id"]
    assert keys[0] == {"id": key_id, "algorithm": "Ed25519", "public_key": ours}
