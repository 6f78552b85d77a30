"""What the operator's settings change on every page."""

from pathlib import Path

from django.contrib.staticfiles import finders
from pytest_django.asserts import assertContains, assertNotContains

from tests.support.players import Player


def test_the_sites_name_is_in_titles_the_header_and_the_manifest(client, db, settings):
    settings.MINES_SITE_NAME = "Q&A <Club>"
    for path, status in (("/", 200), ("/nowhere/", 404)):
        page = client.get(path)
        assertContains(page, "· Q&amp;A &lt;Club&gt;</title>", status_code=status)
        assertContains(page, "<span>Q&amp;A &lt;Club&gt;</span>", status_code=status)
    assert client.get("/manifest.webmanifest").json()["name"] == "Q&A <Club>"


def test_the_manifests_icons_have_the_sizes_that_it_states(client):
    icons = client.get("/manifest.webmanifest").json()["icons"]
    assert {icon["sizes"] for icon in icons} == {"192x192", "512x512"}
    for icon in icons:
        header = Path(finders.find(f"mines/{Path(icon['src']).name}")).read_bytes()[:24]
        assert f"{int.from_bytes(header[16:20])}x{int.from_bytes(header[20:])}" == icon["sizes"]


def test_only_staff_are_led_to_the_admin(client, ada):
    assertNotContains(client.get("/"), 'href="/admin/"')
    client.force_login(Player.create(is_staff=True).user)
    assertContains(client.get("/"), 'href="/admin/"')


def test_play_takes_the_shortest_way_that_the_operator_allows(client, db, settings):
    assertContains(client.get("/"), 'name="next" value="/play/classic/"')
    settings.MINES_GUESTS = False
    assertContains(client.get("/"), 'href="/accounts/signup/?next=/play/classic/"')
    settings.MINES_SIGNUPS_OPEN = False
    assertContains(client.get("/"), 'href="/play/classic/"')
