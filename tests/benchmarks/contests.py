"""What a contest adds to a move, what polling costs the players, and how standings scale."""

import asyncio
import json
import random
from datetime import UTC, datetime, timedelta
from statistics import median
from time import perf_counter

import msgspec

from tests.benchmarks.report import against, show, spread
from tests.support.load import Play
from tests.support.site import Site
from tests.support.wire import Wire

PLAYERS, POLLERS, POLL_SECONDS = 16, 200, 3
SMALL, LARGE = 100, 1000
MOST_ROUNDS = 100
ORDINARY, CONTEST, POLLED = "Ordinary", "In a contest", f"In a contest, with {POLLERS} polling"

_FILL = "from tests.benchmarks.contests import fill; fill({small}, {large})"


def fill(small, large):
    """Runs inside the site, because signing up a thousand players would mostly hash passwords."""
    from tests.support.contests import Contestant, host_contest
    from tests.support.players import Player

    chance, contests = random.Random(0), {size: host_contest() for size in (small, large)}
    players = [Player.create() for _ in range(large)]
    for size, contest in contests.items():
        for player in players[:size]:
            Contestant(contest, player).win(picks=chance.randint(1, 3))
    tokens = [Player.create().token for _ in range(PLAYERS)]
    print(json.dumps([tokens, *(str(contest.pk) for contest in contests.values())]))


def run(folder, postgres, quick, *, sizes=(SMALL, LARGE)):
    repeats, seconds = (2, 2) if quick else (9, POLL_SECONDS)
    with Site(folder / "contests", DATABASE_URL=postgres.create_database("contests")) as site:
        server = site.serve(workers=None)
        filled = site.run("shell", "-c", _FILL.format(small=sizes[0], large=sizes[1]))
        tokens, *contests = json.loads(filled.stdout.splitlines()[-1])
        moves, pages = {ORDINARY: [], CONTEST: [], POLLED: []}, {}
        for repeat in range(repeats + 1):
            for name, figures in moves.items():
                work = _moves(server.port, tokens, name, contests[1], seconds=seconds, seed=repeat)
                figures.append(asyncio.run(work))
            for name, figure in asyncio.run(_pages(server.port, contests, sizes)).items():
                pages.setdefault(name, []).append(figure)
        site.run("audit")
    # The first repeat warms up.
    _report({k: v[1:] for k, v in moves.items()}, {k: v[1:] for k, v in pages.items()})


async def _call(wire, route, body=None, *, method="POST"):
    status, content = await wire.request(method, f"/api/v1/{route}", body)
    assert status < 300, (route, status, content[:200])
    return content


async def _moves(port, tokens, kind, polled_contest, *, seconds, seed):
    """The mean milliseconds of a move, while every player moves as fast as the server answers."""
    wires, latencies = [Wire(port, token) for token in tokens], []
    terms = {"game": "classic", "mines": 3, "stake": 10}
    if kind != ORDINARY:
        ends_at = (datetime.now(UTC) + timedelta(hours=1)).isoformat()
        asked = {"title": kind, "game": "classic", "rounds": MOST_ROUNDS, "ends_at": ends_at}
        terms["contest"] = json.loads(await _call(wires[0], "contests/", asked))["id"]
        for wire in wires:
            await _call(wire, f"contests/{terms['contest']}/join/")
    stop_at = perf_counter() + seconds

    async def play(number, wire):
        async def move(route, body=None):
            sent = perf_counter()
            content = await _call(wire, route, body)
            latencies.append(perf_counter() - sent)
            return msgspec.json.decode(content, type=Play)

        chance = random.Random(f"{seed}:{number}")
        for _ in range(MOST_ROUNDS):
            play = await move("rounds/", terms)
            for cell in chance.sample(range(25), 3):
                if play.round.status == "active":
                    play = await move(f"rounds/{play.round.id}/reveal/", {"cell": cell})
            if play.round.status == "active":
                play = await move(f"rounds/{play.round.id}/bank/")
            if play.wallet.can_refill:
                await _call(wire, "wallet/refill/")
            if perf_counter() > stop_at:
                break

    async def poll(number):
        wire, due = Wire(port), perf_counter() + POLL_SECONDS * number / POLLERS
        while due < stop_at:
            await asyncio.sleep(due - perf_counter())
            await _call(wire, f"contests/{polled_contest}/standings/", method="GET")
            due += POLL_SECONDS
        wire.close()

    pollers = [poll(number) for number in range(POLLERS if kind == POLLED else 0)]
    await asyncio.gather(*(play(*each) for each in enumerate(wires)), *pollers)
    if kind != ORDINARY:
        await _call(wires[0], f"contests/{terms['contest']}/end/")
    for wire in wires:
        wire.close()
    return 1000 * sum(latencies) / len(latencies)


async def _pages(port, contests, sizes):
    """The median milliseconds of the first and the last page of 50, asked for in turn."""
    wire, times = Wire(port), {}
    for _ in range(50):
        for contest, size in zip(contests, sizes, strict=True):
            for page, cursor in (("First", 0), ("Last", max(0, size - 50))):
                sent = perf_counter()
                await _call(wire, f"contests/{contest}/standings/?cursor={cursor}", method="GET")
                times.setdefault((page, size), []).append(1000 * (perf_counter() - sent))
    wire.close()
    return {name: median(each) for name, each in times.items()}


def _report(moves, pages):
    rows = [[f"A move: {name.lower()}", spread(each, 2)] for name, each in moves.items()]
    rows += [[f"{page} page of {size:,}", spread(each, 2)] for (page, size), each in pages.items()]
    show(f"Contests on PostgreSQL, {PLAYERS} players", ["Measure", "Milliseconds"], rows)

    def ratio(ours, theirs, bound):
        ratios = [one / other for one, other in zip(ours, theirs, strict=True)]
        return against(spread(ratios, 2), f"at most {bound}", met=median(ratios) <= bound)

    small, large = sorted({size for _, size in pages})
    rows = [
        ["Contest move ÷ ordinary", *ratio(moves[CONTEST], moves[ORDINARY], 1.3)],
        [f"With {POLLERS} polling ÷ without", *ratio(moves[POLLED], moves[CONTEST], 1.5)],
    ]
    for page in ("First", "Last"):
        measure = f"{page} page, {large:,} entrants ÷ {small}"
        rows.append([measure, *ratio(pages[page, large], pages[page, small], 2)])
    show("Ratios within each repeat", ["Measure", "Median (range)", "Target", ""], rows)
