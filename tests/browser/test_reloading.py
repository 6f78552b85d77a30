"""A reload abandons a round of prefix. Nothing that merely resembles a reload does."""

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from tests.browser.helpers import assert_accessible, sign_in
from tests.browser.playing import BLOCK_STORAGE, PlayPage
from tests.support.players import PASSWORD


@pytest.fixture
def warnings(table):
    seen = []
    table.page.on("dialog", lambda dialog: (seen.append(dialog.type), dialog.accept()))
    return seen


def assert_resumed(table):
    table.settled()
    expect(table.cells("gem")).to_have_count(1)
    expect(table.bank_button).to_be_enabled()
    assert table.player.round is not None


def assert_elsewhere(table):
    expect(table.elsewhere).to_be_visible()
    expect(table.start_button).to_be_disabled()
    expect(table.cells("gem")).to_have_count(0)
    assert table.player.round is not None


@pytest.mark.parametrize("script", ["", BLOCK_STORAGE], ids=["storage", "storage blocked"])
def test_reloading_warns_then_abandons_with_a_post(table, warnings, script):
    table.page.add_init_script(script)
    round = table.open("prefix").start().pick_safe().player.round
    with table.page.expect_request(f"**/rounds/{round.id}/abandon/") as abandon:
        table.page.reload()
    expect(table.status).to_contain_text("Reloading abandoned the round")
    expect(table.cells("mine")).to_have_count(3)
    assert (abandon.value.method, table.player.wallet.balance) == ("POST", 900)

    table.start().pick_safe().bank()
    table.page.reload()
    assert warnings == ["beforeunload"], "With no open round there is nothing to warn of."


def test_declining_the_warning_keeps_the_round(table):
    table.open("prefix").start().pick_safe()
    table.page.once("dialog", lambda dialog: dialog.dismiss())
    with table.page.expect_event("dialog"):
        table.page.evaluate("setTimeout(() => location.reload())")
    table.bank()
    expect(table.status).to_contain_text("Banked")


def test_a_discarded_tab_resumes(table, warnings):
    table.open("prefix").start().pick_safe()
    table.page.add_init_script("Object.defineProperty(document, 'wasDiscarded', { value: true })")
    table.page.reload()
    assert_resumed(table)


def test_a_tab_killed_without_a_word_resumes(table, warnings):
    """Safari has no `wasDiscarded`, but the page that it kills never sees itself leave."""
    table.page.add_init_script("addEventListener('pagehide', (e) => e.stopImmediatePropagation())")
    table.open("prefix").start().pick_safe()
    table.page.reload()
    assert_resumed(table)


def test_signing_in_again_and_following_a_link_both_resume(table, warnings, guard):
    page, user = table.page, table.player.user
    user.set_password(PASSWORD)
    user.save()
    sign_in(page.context, user)
    table.open("prefix").start().pick_safe()
    Session.objects.all().delete()
    guard.allow("status of 401")
    table.bank_button.click()
    page.get_by_role("link", name="Sign in again").click()
    page.get_by_label("Username").fill(user.username)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    assert_resumed(table)

    page.get_by_role("link", name="Verify a board").click()
    page.wait_for_url("**/verify/")
    page.go_back()
    assert_resumed(table)
    assert warnings == []
    expect(page.get_by_text("Reloading this page forfeits the round")).to_be_in_viewport()
    page.reload()
    expect(table.status).to_contain_text("Reloading abandoned the round")


def test_a_second_tab_costs_nothing_and_may_abandon_but_not_resume(table, guard):
    table.open("prefix").start().pick_safe()
    second = PlayPage(table.page.context.new_page(), table.player).open("classic")
    second.page.get_by_role("link", name="Go to your Prefix round").click()
    second.page.wait_for_url("**/play/prefix/")
    second.page.reload()
    assert_elsewhere(second.settled())
    assert_accessible(second.page)

    worth = table.pick_safe().bank_button.locator("#main-label").inner_text().removeprefix("Bank ")
    questions = []
    second.page.once("dialog", lambda dialog: (questions.append(dialog.message), dialog.dismiss()))
    with second.page.expect_event("dialog"):
        second.page.get_by_role("button", name="Abandon that round").click()
    assert f"Banking it would give {worth}." in questions[0]
    assert second.settled().player.round is not None
    second.page.once("dialog", lambda dialog: dialog.accept())
    second.page.get_by_role("button", name="Abandon that round").click()
    expect(second.status).to_contain_text("Round abandoned")
    guard.allow("status of 409")
    table.bank_button.click()
    expect(table.notices).to_contain_text("That round had already ended")
    expect(table.cells("mine")).to_have_count(3)
    expect(table.start_button).to_be_enabled()


def test_a_duplicated_tab_neither_resumes_nor_abandons(table):
    table.open("prefix").start().pick_safe()
    with table.page.expect_popup() as popup:
        # Like "Duplicate tab", this copies the tab's storage.
        table.page.evaluate("void open(location.href)")
    twin = PlayPage(popup.value, table.player)
    assert_elsewhere(twin)
    twin.page.reload()
    assert_elsewhere(twin.settled())
    assert_resumed(table)


@pytest.mark.parametrize("game", ["classic", "minefield"])
def test_the_other_games_resume_anywhere(table, warnings, new_context, game):
    table.open(game).start(mines=5, stake=50).pick_safe()
    table.page.reload()
    assert_resumed(table)
    assert warnings == []
    table.page.keyboard.press("ArrowDown")
    expect(table.cell(5)).to_be_focused()

    device = new_context()
    sign_in(device, table.player.user)
    other = PlayPage(device.new_page(), table.player)
    other.page.goto("/play/")
    assert_resumed(other)
    expect(other.page.get_by_label("Mines", exact=True)).to_have_value("5")
    expect(other.page.get_by_role("radio", name="50")).to_be_checked()
