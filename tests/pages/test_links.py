"""Every link on every page leads somewhere, whoever follows it."""

import re
from collections import Counter, deque
from html.parser import HTMLParser
from urllib.parse import parse_qs, urljoin, urlsplit

import pytest
from django.contrib.staticfiles import finders
from django.template import engines
from django.templatetags.static import static
from django.urls import Resolver404, resolve

from rounds.pages import history
from rounds.sharing.links import share_round
from tests.support.players import PASSWORD, Player
from wallets.pages import ledger

# The explorer and the lists have addresses without end.
VISITS_OF_A_KIND = 4


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.links, self.forms, self.ids = [], [], set()
        # A <template> is no part of the page until a script has filled it in.
        self.feed(re.sub(r"(?s)<template.*?</template>", "", html))

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.ids.add(attributes.get("id"))
        if attributes.get("rel") != "nofollow":  # The same page in another language.
            self.links += [attributes[name] for name in ("href", "src") if name in attributes]
        if tag == "form" and attributes.get("action"):
            self.forms.append(attributes["action"])


def route_of(path):
    try:
        return resolve(path).route
    except Resolver404:
        return None


def crawl(client, *starts):
    """The routes that were reached, and the links that are broken."""
    queue, seen = deque((start, "the start") for start in starts), set()
    visits, broken = Counter(), []
    collected = {name for finder in finders.get_finders() for name, _ in finder.list([])}
    while queue:
        address, source = queue.popleft()
        parts = urlsplit(address)
        if address in seen or parts.scheme in ("data", "otpauth"):
            continue
        seen.add(address)
        if parts.path.startswith("/static/"):
            if parts.path.removeprefix(static("")).removeprefix("/static/") not in collected:
                broken.append(f"{address} on {source}: no such file")
            continue
        kind = (route_of(parts.path), *sorted(parse_qs(parts.query)), parts.fragment)
        visits[kind] += 1
        if kind[0] and visits[kind] > VISITS_OF_A_KIND:
            continue
        response = client.get(address)
        if response.status_code == 302:
            queue.append((urljoin(address, response.url), address))
        elif response.status_code != 200 or parts.netloc:
            broken.append(f"{address} on {source}: {response.status_code}")
        elif response.streaming:
            assert b"".join(response.streaming_content)
        elif response["Content-Type"].startswith("text/html"):
            page = Page(response.text)
            if parts.fragment and parts.fragment not in page.ids:
                broken.append(f"{address} on {source}: no such part")
            if "#main" in page.links and "main" in page.ids:
                page.links.remove("#main")
            queue += [(urljoin(address, link), address) for link in page.links]
            lost = [to for to in page.forms if not route_of(urlsplit(urljoin(address, to)).path)]
            broken += [f"the form to {to} on {address}" for to in lost]
    return {route for route, *_ in visits}, broken


def shared_address(player):
    link = share_round(wallet_id=player.id, round_id=player.win().id)
    player.rotate()
    return f"/shared/{link.code}/"


def test_as_a_visitor(client, player):
    routes, broken = crawl(client, "/", shared_address(player))
    assert broken == []
    assert {"odds/", "verify/", "accounts/login/", "manifest.webmanifest"} <= routes


def test_as_a_guest(client, db):
    client.post("/accounts/guest/")
    routes, broken = crawl(client, "/")
    assert broken == []
    assert {"accounts/save/", "play/<str:game>/", "statistics/"} <= routes


def test_as_a_new_player(client, ada):
    routes, broken = crawl(client, "/")
    assert broken == []
    assert {"accounts/", "history/", "fairness/", "ledger/download/"} <= routes


def test_as_a_long_time_player(client, db, monkeypatch):
    monkeypatch.setattr(history, "PAGE_SIZE", 4)
    monkeypatch.setattr(ledger, "PAGE_SIZE", 10)
    player = Player.create("Ada", password=PASSWORD, on_leaderboard=True)
    player.go_broke()
    player.refill()
    for _ in range(11):
        player.rotate()
    player.start()
    player.reseed()
    shared = shared_address(player)
    player.lose("minefield")
    player.reveal_safe(player.start("classic"))
    client.force_login(player.user)
    routes, broken = crawl(client, "/", "/history/", shared)
    assert broken == []
    assert {"history/<uuid:id>/", "history/shared/", "leaderboard/"} <= routes


def test_the_crawl_notices_a_broken_link(client, db):
    assert crawl(client, "/play//", "/static/gone.js")[1] == [
        "/play// on the start: 404",
        "/static/gone.js on the start: no such file",
    ]


@pytest.mark.parametrize("text", ["{{ missing }}", "{% url 'play' missing.id %}"])
def test_an_undefined_template_variable_fails_a_test(text):
    with pytest.raises(pytest.fail.Exception, match="Undefined template variable"):
        engines["django"].from_string(text).render()
