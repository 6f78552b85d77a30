"""Makes the fixtures from the released source: `python -m tests.release.make_fixtures [PART]`.

The parts are `interface`, `sqlite` and `postgresql`. A database comes out different each time,
since its keys and boards are random. Make one again only to put more into it.
"""

import json
import shutil
import sys
import tempfile

from tests.release import databases
from tests.release.clients import GAMES, Client
from tests.release.databases import FIXTURES, write_packed
from tests.release.scripts import output_of
from tests.support.release import ReleasedSite
from tests.support.services import Postgres

PASSWORD = "three green gems"


def make_interface(site):
    schema = site.run("spectacular", "--format", "openapi-json").stdout
    write_packed(FIXTURES / "openapi.json.gz", schema.encode())
    (FIXTURES / "interface.txt").write_text(output_of(site, "interface.py"))
    (FIXTURES / "names.txt").write_text(output_of(site, "names.py"))


def make_database(site, folder):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    operator = ["createsuperuser", "--noinput", "--username", "operator"]
    site.run(*operator, DJANGO_SUPERUSER_PASSWORD=PASSWORD)
    server = site.serve()
    facts = fill(site, server.url, folder)
    assert server.stop() == 0
    site.run("jobs", "--once")
    facts["audit"] = json.loads(site.run("audit", "--json").stdout)
    (folder / "checkpoint.jsonl").write_text(site.run("checkpoint").stdout)
    (folder / "facts.json").write_text(json.dumps(facts, indent=2) + "\n")
    with databases.connect(site) as database:
        # Or the stored login would end two weeks from now.
        database.execute("UPDATE django_session SET expire_date = '2999-01-01 00:00:00'")
    databases.pack(site, folder)


def fill(site, url, folder):
    tokens = {
        name: Client(url).post("accounts/", username=name, password=PASSWORD, expect=201)["token"]
        for name in ("regular", "midround", "browser", "closed", "suspended")
    }
    players = {name: Client(url, token=token) for name, token in tokens.items()}
    regular, midround = players["regular"], players["midround"]
    for name, player in players.items():
        player.play("prefix")
        player.post("seeds/rotate/", client_seed=f"chosen by {name}")

    midround.start("classic")
    assert "Open rounds voided: 1." in site.run("reseed", "--noinput").stdout

    for game in GAMES:
        win_and_lose(regular, game)
        regular.post("seeds/rotate/")
    terms = {"game": "minefield", "mines": 2, "stake": 20, "key": "sent before the upgrade"}
    keyed_round = regular.play(**terms)
    browser = Client(url).sign_in("browser", PASSWORD)
    go_broke_and_refill(browser)
    browser.play("classic")
    browser.submit("/accounts/leaderboard/", listed="yes")
    open_round = leave_a_round_open(midround)

    closing = Client(url).sign_in("closed", PASSWORD)
    closed_cookies = dict(closing.cookies)
    closing.submit("/accounts/close/", password=PASSWORD)
    closing.submit("/accounts/close/confirm/")
    players["closed"].get("wallet/", expect=401)
    run_the_site(site, Client(url).sign_in("operator", PASSWORD, at="/admin/login/"))
    players["suspended"].get("wallet/", expect=401)

    wallets = {}
    for name in ("regular", "midround", "browser"):
        write_packed(folder / f"statement-{name}.jsonl.gz", players[name].statement())
        wallets[name] = players[name].get("wallet/")
    return {
        "password": PASSWORD,
        "tokens": tokens,
        "cookies": {"browser": browser.cookies, "closed": closed_cookies},
        "public_key": regular.get("keys/")[0]["public_key"],
        "wallets": wallets,
        "keyed_start": {"terms": terms, "round": keyed_round["id"]},
        "open_round": {field: open_round[field] for field in ("id", "status", "picks", "gross")},
    }


def win_and_lose(player, game):
    statuses = set()
    for _ in range(60):
        statuses.add(player.play(game, mines=5)["status"])
        if statuses >= {"banked", "lost"}:
            return
    raise AssertionError(f"Sixty rounds of {game} ended only as {statuses}.")


def go_broke_and_refill(player):
    balance = player.get("wallet/")["balance"]
    for stake in (200, 50, 10):
        for _ in range(balance // stake):
            round = player.start("prefix", stake=stake)["round"]
            balance = player.post(f"rounds/{round['id']}/abandon/")["wallet"]["balance"]
    player.post("wallet/refill/")


def leave_a_round_open(player):
    for _ in range(20):
        round = player.pick(player.start("prefix")["round"])
        if round["status"] == "active":
            return round
    raise AssertionError("Twenty first picks were all mines.")


def run_the_site(site, operator):
    passwords = {"password1": PASSWORD, "password2": PASSWORD}
    operator.submit("/admin/accounts/user/add/", username="auditor", role="auditor", **passwords)
    with databases.connect(site) as database:
        ids = dict(database.execute("SELECT username, id FROM accounts_user").fetchall())
    operator.submit(f"/admin/accounts/user/{ids['suspended']}/suspend/", reason="Rude name")
    operator.submit("/admin/rounds/pausedgame/add/", game="classic", reason="Spring cleaning")
    operator.submit("/admin/rounds/pausedgame/classic/delete/", reason="All clean")
    operator.submit("/admin/audit/auditrun/start/")


def make(part):
    with tempfile.TemporaryDirectory() as scratch, ReleasedSite(scratch) as site:
        if part == "interface":
            make_interface(site)
        elif part == "sqlite":
            make_database(site, FIXTURES / part)
        elif part == "postgresql":
            with Postgres(durable=False) as postgres:
                site.settings["DATABASE_URL"] = postgres.create_database("mines")
                make_database(site, FIXTURES / part)
        else:
            sys.exit(__doc__)


if __name__ == "__main__":
    for part in sys.argv[1:] or ["interface", "sqlite", "postgresql"]:
        make(part)
