"""Round trips until the play page is playable, in Chromium over HTTP/1.1 with no proxy's help.

The page is timed through a relay on loopback, with and without a delay. The difference, divided
by the delay, counts the round trips. Opening a connection is not delayed.
"""

import asyncio
import threading
from collections import defaultdict
from contextlib import ExitStack, contextmanager, suppress
from statistics import median

from playwright.sync_api import sync_playwright

from tests.benchmarks.accounts import new_accounts
from tests.benchmarks.report import against, show, spread
from tests.support.processes import free_port
from tests.support.services import chromium
from tests.support.site import NO_JOBS, Site

ROUND_TRIP_SECONDS = 0.3
LANGUAGES = ["en", "de"]  # English alone loads no catalogue.
TARGETS = {"First visit": 6, "Later visit": 2.5}
NOTE_WHEN_PLAYABLE = """new MutationObserver(() => {
  if (document.querySelector('#table[aria-busy="false"]')) window.playableAt ??= performance.now();
}).observe(document, { attributes: true, subtree: true });"""


def run(folder, postgres, quick):
    with ExitStack() as stack:
        playwright = stack.enter_context(sync_playwright())
        browser = playwright.chromium.launch(executable_path=chromium(), args=["--no-proxy-server"])
        site = stack.enter_context(Site(folder, REDIS_URL=NO_JOBS))
        port, login = site.serve().port, new_accounts(site, 1)[0].login
        relays = [stack.enter_context(_relay(port, delay)) for delay in (0, ROUND_TRIP_SECONDS)]
        _visit_twice(browser, relays[0], login, "en")
        trips = defaultdict(list)
        for language in LANGUAGES * (2 if quick else 7):
            times = [_visit_twice(browser, relay, login, language) for relay in relays]
            for visit, near, far in zip(TARGETS, *times, strict=True):
                trips[visit, language].append((far - near) / ROUND_TRIP_SECONDS)
        browser.close()
    rows = []
    for (visit, language), each in trips.items():
        most = TARGETS[visit]
        verdict = against(spread(each, 1), f"at most {most}", met=median(each) <= most)
        rows.append([f"{visit}, {language}", *verdict])
    show("Round trips until the play page is playable", ["", "Median (range)", "Target", ""], rows)


def _visit_twice(browser, port, login, language):
    """Seconds until it is playable, with an empty cache and then with a full one."""
    url, seconds = f"http://127.0.0.1:{port}", []
    with browser.new_context(locale=language) as context:
        context.add_cookies([{"name": "sessionid", "value": login.session, "url": url}])
        context.add_init_script(NOTE_WHEN_PLAYABLE)
        for _ in TARGETS:
            page = context.new_page()
            page.goto(f"{url}/play/classic/")
            page.locator('#table[aria-busy="false"]').wait_for()
            seconds.append(page.evaluate("window.playableAt") / 1000)
            page.close()
    return seconds


@contextmanager
def _relay(port, round_trip):
    """Yields a port that leads to `port`, and holds what passes for half a round trip each way."""
    loop, own_port = asyncio.new_event_loop(), free_port()

    async def carry(reader, writer):
        with suppress(OSError):
            while data := await reader.read(2**16):
                loop.call_later(round_trip / 2, writer.write, data)
        loop.call_later(round_trip, writer.close)

    async def relay(from_client, to_client):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(carry(from_client, to_server), carry(from_server, to_client))

    threading.Thread(target=loop.run_forever, daemon=True).start()
    starting = asyncio.start_server(relay, "127.0.0.1", own_port)
    listener = asyncio.run_coroutine_threadsafe(starting, loop).result(10)
    try:
        yield own_port
    finally:
        loop.call_soon_threadsafe(listener.close)
