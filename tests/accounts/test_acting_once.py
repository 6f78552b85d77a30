from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Event

import pytest
from django.contrib.auth import get_user
from django.db import connection
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from mines_project.accounts import tokens
from mines_project.accounts.models import Token, User
from mines_project.accounts.pages import account
from mines_project.lib import once
from mines_project.lib.models import SentForm
from tests.accounts.forms import Browser, form_on
from tests.support.players import PASSWORD
from tests.support.processes import PATIENCE_SECONDS

pytestmark = pytest.mark.django_db

NEW_PASSWORD = "another long passphrase"


@pytest.fixture(params=["reply lost", "reply received"])
def send_twice(request):
    """Returns the browser that sent the second copy, and the page that it ends on."""

    def send(browser, path, button="", at=None, **typed):
        fields = form_on(browser.get(path), button, **typed)
        second = browser.twin() if request.param == "reply lost" else browser
        browser.send(at or path, fields)
        return second, second.send(at or path, fields, follow=True)

    return send


def test_signing_up(send_twice):
    browser, page = send_twice(Browser(), "/accounts/signup/", username="Ada", password=PASSWORD)
    assert (page.status_code, page.redirect_chain[0][0]) == (200, "/play/")
    assert get_user(browser) == User.objects.get()


def test_becoming_a_guest(send_twice):
    browser, _ = send_twice(Browser(), "/accounts/login/", "as a guest", at="/accounts/guest/")
    assert get_user(browser) == User.objects.get()


def test_changing_the_password(send_twice, ada):
    typed = {"password": PASSWORD, "new_password": NEW_PASSWORD}
    browser, page = send_twice(Browser(ada), "/accounts/password/", **typed)
    assertContains(page, "Your password is changed.", count=1)
    assert get_user(browser).check_password(NEW_PASSWORD)


def test_closing_the_account(send_twice, ada):
    browser = Browser(ada)
    browser.fill_in("/accounts/close/", password=PASSWORD)
    assertContains(send_twice(browser, "/accounts/close/confirm/")[1], "Your account is closed.")


def test_creating_a_token(send_twice, ada):
    _, page = send_twice(Browser(ada), "/accounts/", "Create a token")
    shown = page.text.partition('class="new-token">')[2].partition("<")[0]
    assert Token.objects.get().hash == tokens.hash_token(shown)
    assert shown.encode() not in bytes(SentForm.objects.get().sealed_reply)


def test_a_form_resent_later_or_by_another_browser_neither_acts_nor_shows_its_secret(ada):
    browser = Browser(ada)
    fields = form_on(browser.get("/accounts/"), "Create a token")
    browser.send("/accounts/", fields)
    stranger = Browser()
    assertNotContains(stranger.send("/accounts/", fields, follow=True), "mines_")
    SentForm.objects.update(sent_at=timezone.now() - timedelta(hours=1))
    late = browser.send("/accounts/", fields, follow=True)
    assertContains(late, "That form was already sent")
    assertNotContains(late, "mines_")
    assert Token.objects.count() == 1


def test_a_copy_of_a_sign_in_signs_no_other_browser_in(ada):
    browser, stranger = Browser(), Browser()
    fields = form_on(browser.get("/accounts/login/"), username="ada", password=PASSWORD)
    browser.send("/accounts/login/", fields)
    stranger.send("/accounts/login/", fields)
    assert (get_user(browser), get_user(stranger).is_authenticated) == (ada, False)


def test_a_refused_form_is_judged_afresh(ada):
    browser = Browser()
    fields = form_on(browser.get("/accounts/login/"), username="ada", password=PASSWORD)
    User.objects.update(is_active=False)
    assertContains(browser.send("/accounts/login/", fields), "suspended")
    User.objects.update(is_active=True)
    assert browser.send("/accounts/login/", fields).url == "/play/"


def test_sent_forms_are_forgotten_after_a_week_or_if_dated_by_a_wrong_clock():
    now = timezone.now()
    for days in (-8, -6, 365):
        SentForm.objects.create(id=days, sent_at=now + timedelta(days=days))
    once.forget_sent_forms(now=now)
    assert SentForm.objects.get().id == "-6"


@pytest.mark.django_db(transaction=True)
def test_a_copy_that_overtakes_the_first_waits_for_its_reply(ada, monkeypatch):
    browser, acting, copy_is_waiting = Browser(ada), Event(), Event()
    fields = form_on(browser.get("/accounts/"), "Create a token")

    def slowly(*args, **options):
        acting.set()
        assert copy_is_waiting.wait(PATIENCE_SECONDS)
        return tokens.request_token(*args, **options)

    def send():
        try:
            return browser.twin().send("/accounts/", fields)
        finally:
            connection.close()

    monkeypatch.setattr(account, "request_token", slowly)
    monkeypatch.setattr(once, "WAIT_SECONDS", 0.01)
    with ThreadPoolExecutor() as pool:
        first = pool.submit(send)
        assert acting.wait(PATIENCE_SECONDS)
        impatient = browser.twin().send("/accounts/", fields, follow=True)
        assertContains(impatient, "has had no answer yet")
        monkeypatch.setattr(once, "WAIT_SECONDS", PATIENCE_SECONDS)
        monkeypatch.setattr(once, "sleep", lambda seconds: copy_is_waiting.set() or first.result())
        copy = pool.submit(send)
        assert first.result().text == copy.result().text
    assert Token.objects.count() == 1
