"""The API checks a login in full only once, and must still see every way in which it can end."""

from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from mines_project.accounts.models import User
from tests.support.players import Player

WALLET = "/api/v1/wallet/"


@pytest.fixture
def signed_in(player):
    client = Client(enforce_csrf_checks=True)
    client.force_login(player.user)
    assert [client.get(WALLET).status_code for _ in range(2)] == [200, 200]
    return client


def test_a_known_login_costs_one_query_as_a_token_does(signed_in, django_assert_num_queries):
    with django_assert_num_queries(2):
        assert signed_in.get(WALLET).json()["balance"] == 1000


def test_a_known_login_still_needs_its_csrf_token(signed_in):
    assert signed_in.post("/api/v1/seeds/rotate/").status_code == 403


@pytest.mark.parametrize(
    "end",
    [
        lambda: Session.objects.all().delete(),
        lambda: Session.objects.update(expire_date=timezone.now() - timedelta(seconds=1)),
        lambda: Session.objects.update(session_data=Session.objects.encode({})),
        lambda: User.objects.update(password="another"),
        lambda: User.objects.update(is_active=False),
    ],
    ids=["signed out", "expired", "emptied", "new password", "suspended"],
)
def test_a_login_that_another_server_ended_fails_at_once(signed_in, end):
    end()
    assert signed_in.get(WALLET).status_code == 401


def test_a_session_is_its_present_owners(signed_in):
    other, key = Player.create(), signed_in.session.session_key
    other.start(stake=100)
    browser = Client()
    browser.force_login(other.user)
    data = Session.objects.get(pk=browser.session.session_key).session_data
    Session.objects.filter(pk=key).update(session_data=data)
    assert signed_in.get(WALLET).json()["balance"] == 900
