"""What a long history costs: pages, moves, audit, verification and storage."""

import asyncio
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from statistics import median
from time import perf_counter

import psycopg
import requests

from tests.benchmarks.report import against, console, megabytes, show, spread
from tests.benchmarks.storage import bytes_per_round
from tests.support.load import drive
from tests.support.site import MINES, NO_JOBS, Site, web_workers
from tests.support.wire import sign_up

OTHER_PLAYERS = 40
PAGES = [
    *(
        "/api/v1/wallet/",
        "/api/v1/rounds/",
        "/api/v1/rounds/?status=voided",
        "/api/v1/wallet/entries/",
    ),
    *("/history/", "/history/?game=classic&status=lost", "/history/?status=voided"),
    *("/ledger/", "/statistics/", "/leaderboard/"),
    *("/admin/", "/admin/rounds/round/", "/admin/wallets/ledgerentry/", "/admin/wallets/wallet/"),
    *("/admin/rounds/seedpair/", "/admin/accounts/user/", "/admin/wallets/wallet/{id}/change/"),
]
SIGN_IN_THE_HEAVY_PLAYER = """
import json
from django.test import Client
from mines_project.accounts.models import User
from mines_project.accounts.tokens import issue_token
user = User.objects.order_by("wallet__sequence").last()
user.is_staff = user.is_superuser = user.on_leaderboard = True
user.save()
client = Client()
client.force_login(user)
print(json.dumps([user.pk, issue_token(user), client.cookies["sessionid"].value]))
"""


class History:
    """An installation with this many rounds, half of them one player's."""

    def __init__(self, site, rounds):
        self.site, self.rounds = site, rounds
        site.run("prepare")
        with ThreadPoolExecutor() as pool:
            demo = ["demo", "--rounds", rounds // 2, "--players"]
            list(pool.map(lambda n: site.run(*demo, n, timeout=3600), (1, OTHER_PLAYERS)))
        with psycopg.connect(site.settings["DATABASE_URL"], autocommit=True) as database:
            database.execute("VACUUM ANALYZE")
        signed_in = site.run("shell", "--no-imports", "-c", SIGN_IN_THE_HEAVY_PLAYER).stdout
        self.id, self.token, cookie = json.loads(signed_in)
        self.session = requests.Session()
        self.session.cookies["sessionid"] = cookie

    def serve(self):
        self.server = self.site.serve(REDIS_URL=NO_JOBS)
        self.bearer = {"Authorization": f"Bearer {self.token}"}
        # The history may have ended with no coins left. If not, this is refused.
        requests.post(f"{self.server.url}/api/v1/wallet/refill/", headers=self.bearer, timeout=60)

    def page_ms(self, path):
        started = perf_counter()
        reply = self.session.get(self.server.url + path.format(id=self.id), allow_redirects=False)
        assert reply.status_code == 200, path
        return 1000 * (perf_counter() - started)

    def move_ms(self):
        load = drive(self.server.port, [self.token], rounds_each=10)
        assert not load.errors, load.errors
        return 1000 / load.moves_per_second

    def rounds_per_second(self):
        """What 16 players with tokens get from a server with the default workers."""
        server = self.site.serve(workers=None, REDIS_URL=NO_JOBS)
        tokens = asyncio.run(sign_up(server.port, [f"player{number}" for number in range(16)]))
        load = [drive(server.port, tokens, seconds=2) for _ in range(2)][-1]
        server.kill()
        return load.rounds_per_second

    def export(self):
        """The worker's greatest memory while it streams the statement."""
        (worker,), peak = web_workers(self.server), 0
        self.session.headers.update(self.bearer)
        self.session.post(f"{self.server.url}/api/v1/seeds/rotate/").raise_for_status()
        reply = self.session.get(f"{self.server.url}/api/v1/statement/", stream=True)
        with (self.site.folder / "statement.jsonl").open("wb") as file:
            for chunk in reply.iter_content(2**21):
                file.write(chunk)
                peak = max(peak, megabytes(worker))
        return peak

    def command(self, *arguments):
        """Seconds from start to exit, and the greatest memory in MB."""
        started = perf_counter()
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        place = {"env": self.site.environment(), "cwd": self.site.folder}
        child = subprocess.Popen([*MINES, *arguments], **place, **quiet)
        _, status, usage = os.wait4(child.pid, 0)
        assert status == 0, f"mines {arguments[0]} failed"
        unit = 1 if sys.platform == "darwin" else 1024
        return perf_counter() - started, usage.ru_maxrss * unit / 10**6


def run(folder, postgres, quick):
    repeats, rounds = (2, 10_000) if quick else (15, 200_000)
    with ExitStack() as stack:
        histories = []
        for size in (rounds // 10, rounds):
            console.print(f"Playing {size:,} rounds of history")
            url = postgres.create_database(f"history{size}")
            site = stack.enter_context(Site(folder / f"history{size}", DATABASE_URL=url))
            histories.append(History(site, size))
        for history in histories:
            history.serve()
        _pages(*histories, repeats=repeats)
        _checks(*histories, repeats=2 if quick else 5)


def _pages(short, long, *, repeats):
    measures = {path: lambda history, path=path: history.page_ms(path) for path in PAGES}
    rows = []
    for name, measure in {"A move": History.move_ms, **measures}.items():
        pairs = [(measure(short), measure(long)) for _ in range(4 * repeats + 2)][2:]
        ratio = median(second / first for first, second in pairs)
        times = [spread(each, 1) for each in zip(*pairs, strict=True)]
        rows.append([name, *times, f"{ratio:.2f}", "met" if ratio <= 1.25 else "MISSED"])
    header = ["", f"{short.rounds:,} rounds", f"{long.rounds:,} rounds", "Ratio", "At most 1.25"]
    show("Milliseconds for the player with half of the history", header, rows)


def _checks(short, long, *, repeats):
    exports = [history.export() for history in (short, long)]
    rows = [["Export, worker's MB", *(f"{peak:.0f}" for peak in exports)]]
    rates = {}
    for command, share in ((["audit"], 1), (["verify", "statement.jsonl"], 2)):
        runs = [[history.command(*command) for history in (short, long)] for _ in range(repeats)]
        by_size = list(zip(*runs, strict=True))
        rows.append([f"{command[0]}, seconds", *(spread((s for s, _ in r), 1) for r in by_size)])
        rows.append([f"{command[0]}, MB", *(f"{max(mb for _, mb in r):.0f}" for r in by_size)])
        rates[command[0]] = long.rounds / share / median(seconds for seconds, _ in by_size[1])
    rows.append(["Bytes a round, from demo", *(bytes_per_round(h.site) for h in (short, long))])
    header = ["", f"{short.rounds:,} rounds", f"{long.rounds:,} rounds"]
    show("Checking. The statement holds half of the rounds", header, rows)
    verdicts, played = [], short.rounds_per_second()
    for command, rate in rates.items():
        figure = f"{rate:,.0f} ÷ {played:,.0f} = {rate / played:.1f}"
        name = f"{command} ÷ play, in rounds a second"
        verdicts.append([name, *against(figure, "at least 25", met=rate / played >= 25)])
    show("Every audit and verification was clean", ["Measure", "Figure", "Target", ""], verdicts)
