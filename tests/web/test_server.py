"""What only a real server shows."""

import json
import re
import socket
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urljoin

import pytest
import requests
from django.test import Client

from mines_project.accounts.models import User
from rounds.sealing import active_seed
from rounds.selectors import active_pair
from tests.support.players import PASSWORD, Bot, Player
from tests.support.processes import wait_until
from tests.support.sockets import raw_request, status_of

METRICS_TOKEN = "for-the-scraper"


@pytest.fixture(scope="module")
def _shared_server(shared_site):
    return shared_site.serve(workers=2, MINES_METRICS_TOKEN=METRICS_TOKEN)


@pytest.mark.parametrize(
    ("header", "body"),
    [
        ("Content-Length: 9000000000", b"{"),
        ("Transfer-Encoding: chunked", b"fffffff\r\n" + b" " * 70_000),
    ],
    ids=["declared", "chunked"],
)
def test_an_oversized_body_is_refused_before_it_has_been_sent(server, header, body):
    with raw_request(server, "POST /api/v1/tokens/", header, body=body) as client:
        assert status_of(client) == 413


def test_a_small_body_needs_no_length(server):
    bot = Bot(server.url)
    chunks, json_type = (
        iter([b'{"mines": 3,', b'"stake": 10}']),
        {"Content-Type": "application/json"},
    )
    assert bot.session.post(f"{server.url}/api/v1/rounds/", chunks, headers=json_type).ok


def test_an_endless_head_is_refused(server):
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as client:
        client.sendall(f"GET / HTTP/1.1\r\nX-Filler: {'x' * 66_000}".encode())
        assert status_of(client) == 400


@pytest.mark.parametrize("charset", ["charset*=nonsense''%ff", "charset=rot13"])
def test_a_strange_content_type_is_no_server_error(server, charset):
    headers = {"Content-Type": f"text/plain; {charset}"}
    assert requests.get(f"{server.url}/api/v1/keys/", headers=headers).status_code in (200, 400)


def test_a_header_with_an_underscore_cannot_pass_for_one_with_a_hyphen(server):
    def echoed(name):
        reply = requests.get(f"{server.url}/api/v1/keys/", headers={name: "chosen-by-me"})
        return reply.headers["X-Request-ID"] == "chosen-by-me"

    assert (echoed("X-Request-ID"), echoed("X_Request_ID")) == (True, False)


def test_six_first_requests_for_the_schema_all_get_it(server):
    tokens = [Player.create().token for _ in range(6)]  # One caller's requests would take turns.

    def fetch(number):
        headers = {"Authorization": f"Bearer {tokens[number]}"}
        return requests.get(f"{server.url}/api/v1/schema/", headers=headers, timeout=60)

    def fetch_all():
        with ThreadPoolExecutor(6) as pool:
            replies = list(pool.map(fetch, range(6)))
        assert {reply.status_code for reply in replies} <= {200, 503}
        return all(replies) and replies

    assert len({reply.content for reply in wait_until(fetch_all, "the schema")}) == 1


def play_page(server, language="en"):
    browser = Client()
    browser.force_login(Player.create().user)
    cookies = {"sessionid": browser.cookies["sessionid"].value}
    headers = {"Accept-Language": language}
    return requests.get(f"{server.url}/play/", cookies=cookies, headers=headers).text


def test_the_board_needs_no_more_files_than_six_connections_fetch_in_five_round_trips(server):
    needed, _ = re.split(r'src="[^"]+/play/guide\.js"', play_page(server, "de"))
    files = set(re.findall(r'/static/\w+/([^"]+\.(?:js|css))"', needed))
    assert {"languages/de.js", "joined/play.css", "rounds/play/page.js"} <= files
    assert len(files) <= 6 * 5
    assert re.search(r'/de\.js"[^>]+fetchpriority="high"', needed), "It would come last."


def test_a_page_preloads_its_modules_under_names_that_are_cached_for_good(server):
    page = play_page(server)
    urls = set(re.findall(r'(?:href|src)="(/static/[^"#]+)', page))
    imported = set()
    for url in urls:
        reply = requests.get(server.url + url)
        assert (reply.status_code, "immutable" in reply.headers["Cache-Control"]) == (200, True)
        names = re.findall(r' from "(\.[^"]+)";', reply.text)
        imported |= {urljoin(url, name) for name in names}
    assert len(imported) > 10
    assert imported <= urls


def test_a_file_that_is_asked_for_again_is_the_same_in_each_encoding(server):
    url = server.url + re.search(r'"(/static/[^"]+site\.css)"', requests.get(server.url).text)[1]
    with requests.Session() as one_connection:
        replies = [
            one_connection.get(url, headers={"Accept-Encoding": encoding})
            for encoding in ("gzip", "identity") * 2
        ]
        part = one_connection.get(
            url, headers={"Accept-Encoding": "identity", "Range": "bytes=0-9"}
        )
    assert [reply.headers.get("Content-Encoding") for reply in replies] == ["gzip", None] * 2
    assert len({(reply.content, reply.headers["Cache-Control"]) for reply in replies}) == 1
    assert (part.status_code, part.content) == (206, replies[0].content[:10])


def test_another_versions_files_are_not_served_and_plain_names_are_not_cached(server):
    other = requests.get(f"{server.url}/static/0123456789ab/mines/api.js")
    assert (other.status_code, other.headers["Cache-Control"]) == (404, "no-store")
    plain = requests.get(f"{server.url}/static/mines/api.js")
    assert (plain.status_code, plain.headers["Cache-Control"]) == (200, "max-age=0, public")


def test_metrics_are_summed_over_workers_and_not_public(server):
    def scrape(token):
        return requests.get(f"{server.url}/metrics", headers={"Authorization": f"Bearer {token}"})

    assert requests.get(f"{server.url}/metrics").status_code == scrape("guess").status_code == 404
    for _ in range(40):  # Each on a connection of its own, which either worker may take.
        requests.get(f"{server.url}/api/v1/games/")
    counted = (
        r'mines_request_seconds_count\{method="GET",route="/api/v1/games/",status="200"\} (\S+)'
    )
    assert {re.search(counted, scrape(METRICS_TOKEN).text)[1] for _ in range(6)} == {"40.0"}


def test_logs_are_json_with_a_request_id_and_no_secret(server):
    bot = Bot(server.url)
    bot.start()
    requests.get(f"{server.url}/accounts/reset/MQ/a-reset-token/?token=in-a-query")
    request_id = bot.get("wallet/").headers["X-Request-ID"]
    log = wait_until(lambda: request_id in server.output and server.output, "the log line")
    (line,) = [json.loads(line) for line in log.splitlines() if request_id in line]
    assert line.items() >= {"method": "GET", "route": "/api/v1/wallet/", "status": 200}.items()
    seed = active_seed(active_pair(User.objects.get().pk))
    for secret in (bot.token, PASSWORD, seed, "a-reset-token", "in-a-query"):
        assert secret not in log


@pytest.mark.parametrize("act", ["change password", "suspend", "revoke", "sign out"])
def test_losing_access_holds_at_once_on_every_worker(server, act):
    player, browser = Player.create(password=PASSWORD), Client()
    browser.force_login(player.user)
    token = {"headers": {"Authorization": f"Bearer {player.token}"}}
    cookie = {"cookies": {"sessionid": browser.cookies["sessionid"].value}}

    def statuses(credentials):
        url = f"{server.url}/api/v1/wallet/"
        return {requests.get(url, **credentials).status_code for _ in range(10)}

    assert statuses(token) == statuses(cookie) == {200}
    if act == "revoke":
        requests.delete(f"{server.url}/api/v1/tokens/current/", **token)
    elif act == "sign out":
        browser.logout()
    else:
        player.user.is_active = act != "suspend"
        if act == "change password":
            player.user.set_password("another long passphrase")
        player.user.save()
    assert statuses(token) == {200 if act == "sign out" else 401}
    assert statuses(cookie) == {200 if act == "revoke" else 401}
