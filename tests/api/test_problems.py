import pytest
from django.core.management import call_command
from django.db import OperationalError
from django.test import Client

from rounds import moves

JSON = "application/json"
START = b'{"mines": 3, "stake": 10}'


def problem(reply):
    assert reply["Content-Type"] == "application/problem+json"
    assert reply.json()["status"] == reply.status_code
    assert reply.json()["detail"]
    return reply.status_code, reply.json()["code"]


@pytest.fixture
def api(player):
    headers = {"Authorization": f"Bearer {player.token}"}
    return Client(headers=headers, raise_request_exception=False)


@pytest.mark.parametrize(
    ("method", "path", "body", "content_type", "expected"),
    [
        ("POST", "v1/rounds/", b"{", JSON, (400, "invalid")),
        ("POST", "v1/rounds/", b"[]", JSON, (400, "invalid")),
        ("POST", "v1/rounds/", b"null", JSON, (400, "invalid")),
        ("POST", "v1/rounds/", b"\xff", JSON, (400, "invalid")),
        ("POST", "v1/rounds/", b"", JSON, (400, "invalid")),
        pytest.param("POST", "v1/rounds/", b"[" * 60_000, JSON, (400, "invalid"), id="deep"),
        pytest.param("POST", "v1/rounds/", b"9" * 60_000, JSON, (400, "invalid"), id="long"),
        ("POST", "v1/rounds/", b'{"mines": 1e9999999999999999999}', JSON, (400, "invalid")),
        ("GET", "v1/games/prefix/odds/?mines=3&stake=10&path=0,0", b"", JSON, (400, "invalid")),
        ("GET", "v1/games/prefix/odds/?mines=3&stake=10&path=a", b"", JSON, (400, "invalid")),
        ("GET", "v1/games/chess/odds/?mines=3&stake=10", b"", JSON, (404, "not_found")),
        ("GET", "v1/rounds/7/", b"", JSON, (404, "not_found")),
        ("POST", "v1/rounds", START, JSON, (404, "not_found")),
        ("GET", "v2/", b"", JSON, (404, "not_found")),
        ("GET", "v1/wallet/refill/", b"", JSON, (405, "method_not_allowed")),
        pytest.param("POST", "v1/rounds/", START.ljust(65_537), JSON, (413, "too_large"), id="big"),
        ("POST", "v1/rounds/", b"mines=3", "text/plain", (415, "unsupported_media_type")),
    ],
)
def test_every_error_is_a_problem_document(api, player, method, path, body, content_type, expected):
    assert problem(api.generic(method, f"/api/{path}", body, content_type)) == expected
    assert player.wallet.sequence == 1


def test_a_body_of_exactly_64_kib_is_read(api):
    assert api.post("/api/v1/rounds/", START.ljust(65_536), JSON).status_code == 201


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer nonsense", "Bearer é", "Basic YTpi"])
def test_a_missing_or_unknown_token(db, client, header):
    reply = client.get("/api/v1/wallet/", headers={"Authorization": header})
    assert problem(reply) == (401, "not_authenticated")
    assert reply["WWW-Authenticate"] == "Bearer"


@pytest.mark.parametrize("route", ["wallet", "schema"])
def test_a_type_that_the_api_cannot_give(api, route):
    reply = api.get(f"/api/v1/{route}/", headers={"Accept": "text/csv"})
    assert problem(reply) == (406, "not_acceptable")


@pytest.mark.parametrize(
    ("error", "expected"),
    [(OperationalError("down"), (503, "unavailable")), (KeyError("bug"), (500, "server_error"))],
)
def test_a_failure_on_the_server_is_logged_and_not_shown(api, monkeypatch, caplog, error, expected):
    def fail(**arguments):
        raise error

    monkeypatch.setattr(moves, "start_round", fail)
    reply = api.post("/api/v1/rounds/", START, JSON)
    assert problem(reply) == expected
    assert error.args[0] in caplog.text
    assert error.args[0] not in reply.json()["detail"]
    assert ("Retry-After" in reply) == (reply.status_code == 503)


def test_the_schema_builds_without_warnings(tmp_path):
    call_command("spectacular", validate=True, fail_on_warn=True, file=tmp_path / "schema.yaml")
    assert "/api/v1/rounds/{id}/reveal/" in (tmp_path / "schema.yaml").read_text()


@pytest.mark.parametrize("path", ["/api/v1/docs/", "/api/v1/wallet/"])
def test_security_headers_do_not_depend_on_how_the_scheme_is_written(client, player, path):
    upper, lower = (
        dict(client.get(path, headers={"Authorization": f"{scheme} {player.token}"}).headers)
        for scheme in ("Bearer", "bearer")
    )
    assert upper | {"X-Request-ID": ""} == lower | {"X-Request-ID": ""}
    assert {"Content-Security-Policy", "X-Frame-Options"} <= upper.keys()
