import pytest
from django.core.management import call_command
from django.test import Client

from mines_project.accounts.models import Token, User
from tests.support.players import PASSWORD, Player

pytestmark = pytest.mark.django_db


def post(route, **body):
    return Client().post(f"/api/v1/{route}", body, content_type="application/json")


def wallet_status(token):
    return Client().get("/api/v1/wallet/", headers={"Authorization": f"Bearer {token}"}).status_code


def test_sign_up_then_get_and_revoke_a_token():
    made = post("accounts/", username="Ada", password=PASSWORD)
    assert (made.status_code, made.json()["username"]) == (201, "Ada")
    first, second = (
        made.json()["token"],
        post("tokens/", username="ADA", password=PASSWORD).json()["token"],
    )
    revoked = Client().delete(
        "/api/v1/tokens/current/", headers={"Authorization": f"Bearer {first}"}
    )
    assert (revoked.status_code, wallet_status(first), wallet_status(second)) == (204, 401, 200)


def test_neither_password_nor_token_is_stored():
    token = post("accounts/", username="ada", password=PASSWORD).json()["token"]
    assert User.objects.get().password.startswith("argon2$argon2id$")
    assert token[-20:] not in str(list(Token.objects.values()))


@pytest.mark.parametrize(
    ("first", "second"), [("ada", "ADA"), ("Émile", "éMILE"), ("straße", "STRASSE")]
)
def test_names_are_unique_whatever_their_letter_case(first, second):
    Player.create(first)
    assert (
        "taken"
        in post("accounts/", username=second, password=PASSWORD).json()["errors"]["username"][0]
    )


@pytest.mark.parametrize(
    ("body", "faulty"),
    [
        ({}, ["username", "password"]),
        ({"username": "<b>", "password": "short"}, ["username", "password"]),
        ({"username": "a\u0000", "password": PASSWORD}, ["username"]),
        ({"username": "ada", "password": "password123"}, ["password"]),
        ({"username": "ada", "password": "\ud800" * 9}, ["password"]),
        ({"username": "\ufdfa" * 20, "password": PASSWORD}, ["username"]),
    ],
)
def test_a_bad_sign_up_names_its_fields(body, faulty):
    assert list(post("accounts/", **body).json()["errors"]) == faulty
    assert not User.objects.exists()


def test_a_wrong_password_and_an_unknown_name_look_alike():
    Player.create("ada", password=PASSWORD)
    wrong, unknown = (post("tokens/", username=name, password="x") for name in ("ada", "bob"))
    assert (wrong.status_code, wrong.json()) == (401, unknown.json())


def test_sign_ups_can_be_closed(settings):
    settings.MINES_SIGNUPS_OPEN = False
    refused = post("accounts/", username="ada", password=PASSWORD)
    assert (refused.status_code, refused.json()["code"]) == (403, "forbidden")
    assert "closed" in refused.json()["detail"]


@pytest.mark.parametrize(
    "make",
    [
        lambda: User.objects.create(username="ada"),
        lambda: User.objects.create_superuser("ada"),
        lambda: User.objects.bulk_create([User(username="ada")]),
        lambda: call_command("createsuperuser", interactive=False, username="ada"),
    ],
)
def test_every_account_can_play_however_it_was_made(make):
    make()
    assert Player(User.objects.get_by_natural_key("ADA")).win("classic").credit == 112


def test_the_sites_own_pages_use_their_cookie_and_a_csrf_token(player):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(player.user)
    browser.cookies["csrftoken"] = secret = "c" * 32
    start = {
        "path": "/api/v1/rounds/",
        "data": {"mines": 3, "stake": 10},
        "content_type": "application/json",
    }
    assert browser.post(**start).json()["code"] == "forbidden"
    assert browser.post(**start, headers={"X-CSRFToken": secret}).status_code == 201


def call(method, route, token, body=None):
    headers = {"Authorization": f"Bearer {token}"}
    send = getattr(Client(), method)
    return send(f"/api/v1/{route}", body, content_type="application/json", headers=headers)


def test_a_player_reads_their_account_and_joins_the_leaderboard():
    token = Player.create("Ada").token
    me = call("get", "me/", token).json()
    assert (me["username"], me["is_guest"], me["on_leaderboard"]) == ("Ada", False, False)
    joined = call("patch", "me/", token, {"on_leaderboard": True, "username": "Bob"}).json()
    assert joined == call("get", "me/", token).json() == me | {"on_leaderboard": True}
    assert call("patch", "me/", token, {}).json() == joined
    assert call("patch", "me/", token, {"on_leaderboard": "maybe"}).status_code == 400


def test_tokens_are_listed_without_their_values_and_revoked_by_id():
    ada, others = Player.create("ada", password=PASSWORD), Player.create().token
    first = ada.token
    second = post("tokens/", username=" ada ", password=PASSWORD, name=" bot\t").json()["token"]
    page = call("get", "tokens/", first)
    listed = page.json()["results"]
    assert [(each["name"], each["is_current"]) for each in listed] == [("bot", False), ("", True)]
    assert "mines_" not in page.text
    route = f"tokens/{listed[0]['id']}/"
    assert (call("delete", route, others).status_code, wallet_status(second)) == (404, 200)
    assert (call("delete", route, first).status_code, wallet_status(second)) == (204, 401)
    assert call("delete", f"tokens/{10**30}/", first).status_code == 404
    assert Client().get("/api/v1/tokens/").status_code == 401


def test_a_revoked_token_does_not_stop_a_program_from_getting_another():
    Player.create("ada", password=PASSWORD)
    credentials = {"username": "ada", "password": PASSWORD}
    assert call("post", "tokens/", "mines_revoked", credentials).status_code == 201
