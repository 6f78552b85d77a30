from importlib import import_module

import pytest
from django.apps import apps
from django.core.exceptions import ValidationError
from django.db import connection
from django.test import Client
from hypothesis import given
from hypothesis import strategies as st

from mines_project.accounts import signup
from mines_project.accounts.models import NAME_IMITATES, User
from mines_project.accounts.names import skeletons, validate_name
from tests.support.players import PASSWORD, Player
from tests.support.racing import race

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _quick_hashes(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


def post(route, name):
    credentials = {"username": name, "password": PASSWORD}
    return Client().post(f"/api/v1/{route}/", credentials, content_type="application/json")


def refusal(name):
    return " ".join(post("accounts", name).json()["errors"]["username"])


@pytest.mark.parametrize(
    "name",
    [
        "राहुल",
        "สมศักดิ์",
        "น้ำ",
        "Łukasz",
        "田中さん",
        "민준",
        "محمد7",
        "שרה",
        "தமிழ்",
        "علی\u200cر",
        "-1+1",
    ],
)
def test_a_name_in_any_script_signs_up_and_in(name):
    assert (post("accounts", name).status_code, post("tokens", name).status_code) == (201, 201)


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("maria\u3164", "invisible"),
        ("\u3164", "invisible"),
        ("ma\u200dria", "U+200D"),
        ("maria\ufe0f", "U+FE0F"),
        ("\u202emaria", "U+202E"),
        ("ma ria", "a space"),
        ("ma\u00a0ria", "a space"),
        ("maria!", "“!”"),
        ("maria😀", "“😀”"),
        ("\u0301maria", "cannot start"),
        ("abcمحمد", "right-to-left"),
    ],
)
def test_a_name_that_cannot_be_read_is_refused_with_the_reason(name, reason):
    assert reason in refusal(name)


@pytest.mark.parametrize(
    ("existing", "imitation"),
    [
        ("maria", "m\u0430ria"),
        ("maria", "\u041cARIA"),
        ("maria", "\u041c\u0410R\u0406\u0410"),
        ("\u0412\u0435\u0440\u0430", "\u0432\u0435\u0440a"),
        ("maria", "rnaria"),
        ("Ivan", "\u0456van"),
        ("Ivan", "lvan"),
        ("bob", "B0B"),
        ("cocoa", "\u0441\u043e\u0441\u043e\u0430"),
        ("\u0440\u043e\u0441\u0430", "poca"),
        ("maria\u1160", "maria"),
    ],
)
def test_an_imitation_is_refused(existing, imitation):
    assert post("accounts", imitation).status_code == 201
    User.objects.update(username="gone", folded_name="gone", skeleton="", folded_skeleton="")
    Player.create(existing)
    assert refusal(imitation) == NAME_IMITATES


@pytest.mark.parametrize(("first", "second"), [("maria", "maría"), ("Kai", "Kal"), ("ana", "анна")])
def test_names_that_merely_resemble_each_other_are_allowed(first, second):
    Player.create(first)
    assert post("accounts", second).status_code == 201


def test_accounts_from_before_the_rules_sign_in_and_can_be_changed():
    for name in ("maria", "m\u0430ria", "maria\u1160"):
        user = Player.create(name, password=PASSWORD).user
        user.clean()
        assert post("tokens", name).status_code == 201
        assert user.tokens.count() == 1


def test_an_upgrade_protects_the_names_that_are_there():
    Player.create("maria")
    User.objects.update(skeleton="", folded_skeleton="")
    migration = import_module("mines_project.accounts.migrations.0003_fill_skeletons")
    migration.fill_skeletons(apps, connection.schema_editor())
    assert refusal("m\u0430ria") == NAME_IMITATES


@given(st.text(min_size=1, max_size=8))
def test_any_text_is_either_a_printable_name_or_refused(text):
    skeletons(text)
    try:
        validate_name(text)
    except ValidationError:
        return
    assert text.replace("\u200c", "").replace("\u200d", "").isprintable()
    assert not set(text) & set(" <>&\"'=/\\")


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(
    "locked", [True, pytest.param(False, marks=pytest.mark.only_on("postgresql"))]
)
def test_two_look_alikes_cannot_sign_up_at_once(settings, monkeypatch, locked):
    def sign_up(name):
        try:
            return signup.sign_up(username=name, password=PASSWORD, address="127.0.0.1").username
        except ValidationError as error:
            return error.messages[0]

    settings.MINES_RATE_LIMITS = False
    if not locked:
        monkeypatch.setattr(signup, "lock_names", lambda: None)
    imitation = "m\N{CYRILLIC SMALL LETTER A}ria"
    outcomes = race(lambda: sign_up("maria"), lambda: sign_up(imitation), locked=locked)
    assert outcomes == ["maria", NAME_IMITATES if locked else imitation]
