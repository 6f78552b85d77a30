"""Two servers on one PostgreSQL, with Celery and Redis, all killed in turn during play."""

import asyncio
import os
import random
import signal
import sys
import time
from collections import Counter
from contextlib import suppress

import requests

from mines_project.statements.continuity import Head
from mines_project.statements.verification import verify
from tests.chaos.clients import Client
from tests.support.processes import wait_until
from tests.support.services import Postgres, Redis
from tests.support.site import Site, is_ready, web_workers
from tests.support.wire import sign_up

CLIENTS = 64
CELERY = [sys.executable, "-m", "celery", "-A", "mines_project"]


class Storm:
    def __init__(self, site, postgres, redis, *, seed):
        self.site, self.postgres, self.redis = site, postgres, redis
        self.seed, self.chance = seed, random.Random(seed)
        self.counts, self.kills = Counter(), Counter()
        self.servers = [site.serve(workers=2) for _ in range(2)]
        self.worker = site.process([*CELERY, "worker", "--concurrency", 1]).start()
        site.process([*CELERY, "beat"]).start()

    def rage(self, *, moves, kills, seconds):
        """Until both counts are reached, or the time is up."""
        deadline = time.monotonic() + seconds
        victims = {
            "web worker": self._kill_web_worker,
            "whole server": lambda: self._kill_and_restart(self.chance.choice(self.servers)),
            "Celery worker": lambda: self._kill_and_restart(self.worker),
            "Redis": lambda: self._kill_and_restart(self.redis),
            "PostgreSQL": lambda: self._kill_and_restart(self.postgres),
        }
        turns = []
        while time.monotonic() < deadline:
            if self.counts["moves"] >= moves and self.kills.total() >= kills:
                return
            # Spreads the kills over the moves, so that each lands in the thick of play.
            if self.counts["moves"] < (self.kills.total() + 1) * moves / (kills + 1):
                time.sleep(0.05)
                continue
            turns = turns or self.chance.sample(list(victims), len(victims))
            victims[victim := turns.pop()]()
            self.kills[victim] += 1
            self._wait_for_play()

    def _kill_web_worker(self):
        server = self.chance.choice(self.servers)
        with suppress(ProcessLookupError):
            os.kill(self.chance.choice(web_workers(server)), signal.SIGKILL)

    def _kill_and_restart(self, process):
        process.kill()
        time.sleep(self.chance.random())
        process.restart()

    def _wait_for_play(self):
        for server in self.servers:

            def serves(server=server):
                if server.popen.poll() is not None:  # It gives up on a worker that keeps dying.
                    server.kill()
                    server.restart()
                return is_ready(server.url)

            wait_until(serves, "a server to recover")
        so_far = self.counts["moves"]
        wait_until(lambda: self.counts["moves"] > so_far + CLIENTS, "play to go on")


def run(folder, *, seed, moves, kills, seconds):
    """Returns what happened. Any lost or doubled move is an AssertionError."""
    with (
        Postgres() as postgres,
        Redis(folder) as redis,
        Site(
            folder,
            DATABASE_URL=postgres.create_database("mines"),
            REDIS_URL=redis.url,
            MINES_RATE_LIMITS="on",
            MINES_LOG_LEVEL="warning",
        ) as site,
    ):
        storm = Storm(site, postgres, redis, seed=seed)
        clients = asyncio.run(_play(storm, moves=moves, kills=kills, seconds=seconds))
        for client in clients:
            _check(client, Reader(storm.servers[0].url, client.token), folder / "statement.jsonl")
        site.run("audit")
    rounds = sum(len(client.rounds_by_key) for client in clients)
    return {**storm.counts, "rounds": rounds, "kills": storm.kills.total(), **storm.kills}


async def _play(storm, **limits):
    ports, over = [server.port for server in storm.servers], asyncio.Event()
    tokens = await sign_up(ports[0], [f"client{number}" for number in range(CLIENTS)])
    clients = []
    for number, token in enumerate(tokens):
        clients.append(Client(ports, token, random.Random(f"{storm.seed}:{number}"), storm.counts))
        seeds = Reader(storm.servers[0].url, token).get("seeds/current/").json()
        clients[-1].next_commitment = seeds["next_server_seed_hash"]
    async with asyncio.TaskGroup() as group:
        for client in clients:
            group.create_task(client.play(over))
        await asyncio.to_thread(storm.rage, **limits)
        over.set()
    return clients


class Reader:
    def __init__(self, url, token):
        self.api, self.session = f"{url}/api/v1/", requests.Session()
        self.session.headers["Authorization"] = f"Bearer {token}"

    def get(self, route):
        while (reply := self.session.get(self.api + route, timeout=60)).status_code == 429:
            time.sleep(int(reply.headers["Retry-After"]))
        reply.raise_for_status()
        return reply

    def everything(self, route):
        """Oldest first."""
        found, route = [], f"{route}?page_size=200"
        while route:
            page = self.get(route).json()
            found += page["results"]
            route = page["next"] and page["next"].removeprefix(self.api)
        return found[::-1]


def _check(client, reader, statement):
    rounds = reader.everything("rounds/")
    assert [{round["id"]} for round in rounds] == list(client.rounds_by_key.values())
    for round in rounds:
        picks = tuple(round["picks"])
        assert len(set(picks)) == len(picks)
        assert all(picks[: len(seen)] == seen for seen in client.picks[round["id"]])
        assert client.endings[round["id"]] == {(round["status"], round["credit"], *picks)}
    entries = reader.everything("wallet/entries/")
    assert client.heads <= {(entry["sequence"], entry["hash"]) for entry in entries}
    for kind in ("debit", "credit"):
        assert [e["round"] for e in entries if e["kind"] == kind] == [r["id"] for r in rounds]
    assert [pair["server_seed"] for pair in reader.everything("seeds/")] == client.rotations

    reader.session.post(f"{reader.api}seeds/rotate/", timeout=60)
    statement.write_bytes(reader.get("statement/").content)
    key = reader.get("keys/").json()[0]["public_key"]
    heads = [Head(*head) for head in client.heads]
    assert verify(str(statement), key=key, heads=heads).faults == []
