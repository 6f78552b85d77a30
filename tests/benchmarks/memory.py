"""One worker's memory while clients stall, and whether it still plays."""

import asyncio
import time
from contextlib import ExitStack

import requests

from tests.benchmarks.accounts import accounts_with_history
from tests.benchmarks.report import against, megabytes, show
from tests.support.load import drive
from tests.support.site import NO_JOBS, Site, web_workers
from tests.support.sockets import raw_request
from tests.support.wire import sign_up

LARGE_FILE = "/static/drf_spectacular_sidecar/swagger-ui-dist/swagger-ui-bundle.js"
READERS = 4


def _half_sent(server, account):
    return raw_request(server, "POST /api/v1/tokens/", "Content-Length: 60000", body=b" " * 50_000)


def _unread_file(server, account):
    return raw_request(server, f"GET {LARGE_FILE}")


def _unread_statement(server, account):
    return raw_request(server, "GET /api/v1/statement/", f"Authorization: Bearer {account.token}")


CASES = {
    "400 half-sent bodies": (400, _half_sent),
    "400 unread files of 1.5 MB": (400, _unread_file),
    "60 unread statements": (60, _unread_statement),
}


def run(folder, postgres, quick):
    rows, url = [], postgres.create_database("mines")
    with Site(folder, DATABASE_URL=url, REDIS_URL=NO_JOBS) as site:
        site.run("prepare")
        accounts = accounts_with_history(site, READERS, rounds_each=1000 if quick else 2500)
        for name, (count, connect) in CASES.items():
            server = site.serve()
            _warm_up(server, accounts)
            (worker,) = web_workers(server)
            idle = megabytes(worker)
            with ExitStack() as clients:
                for number in range(count):
                    clients.enter_context(connect(server, accounts[number % READERS]))
                peak = _peak(worker, seconds=3 if quick else 6)
                plays = "yes" if _plays(server, accounts[0]) else "NO"
            verdict = against(f"{peak:.0f}", "at most 150", met=peak <= 150)
            rows.append([name, plays, f"{idle:.0f}", *verdict])
            server.kill()
    header = ["Clients", "Still plays", "Before they came", "Peak", "Target", ""]
    show("A worker's memory in MB", header, rows)


def _warm_up(server, accounts):
    asyncio.run(sign_up(server.port, [f"newcomer{server.port}"]))
    for account in accounts:
        _plays(server, account)
    drive(server.port, [account.token for account in accounts], rounds_each=5)
    for path in ("/play/classic/", "/statistics/", "/admin/"):
        cookies = {"sessionid": accounts[0].login.session}
        requests.get(server.url + path, cookies=cookies, timeout=60).raise_for_status()


def _peak(worker, *, seconds):
    samples = []
    for _ in range(10 * seconds):
        time.sleep(0.1)
        samples.append(megabytes(worker))
    return max(samples)


def _plays(server, account):
    """A refill takes the player's lock, and is refused unless they are out of coins."""
    bearer = {"Authorization": f"Bearer {account.token}"}
    try:
        reply = requests.post(f"{server.url}/api/v1/wallet/refill/", headers=bearer, timeout=2)
    except requests.Timeout:
        return False
    return reply.status_code in (200, 409)
