"""A line with 400 ms of latency, and a player who does not wait for it."""

from playwright.sync_api import expect

from rounds.models import Round

# The page sends both presses, so that a busy machine cannot stretch the gap between them.
PRESS_TWICE = """(button, gap) => new Promise((resolve) => {
  button.click();
  setTimeout(() => resolve(button.click()), gap);
})"""


def slow_down(page):
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    line = {"offline": False, "latency": 400, "downloadThroughput": -1, "uploadThroughput": -1}
    session.send("Network.emulateNetworkConditions", line)


def test_a_pick_shows_at_once_and_a_second_press_of_bank_stakes_nothing(table):
    slow_down(table.page)
    table.open("prefix").start()
    cell = table.cell(table.eligible(safe=True))
    assert cell.evaluate("(cell) => (cell.click(), cell.hasAttribute('data-pending'))")
    expect(cell).to_have_attribute("data-state", "gem")
    expect(cell).not_to_have_attribute("data-pending", "")

    table.bank_button.evaluate(PRESS_TWICE, 450)
    expect(table.status).to_contain_text("Banked")
    expect(table.start_button).to_be_enabled()
    assert Round.objects.count() == 1


def test_undo_twice_in_the_explorer_undoes_two_picks(page):
    page.goto("/odds/?path=0,1,2")
    slow_down(page)
    page.get_by_role("link", name="Undo").evaluate("(link) => (link.click(), link.click())")
    page.wait_for_url("**path=0")
    expect(page.locator("[data-picked]")).to_have_count(1)
