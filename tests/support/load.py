"""Players who start a round, pick up to three cells and bank, as fast as the server answers."""

import asyncio
import random
from collections import Counter
from dataclasses import dataclass, field
from statistics import median
from time import perf_counter

import msgspec

from tests.support.wire import Wire

CELLS = {"prefix": 16, "classic": 25, "minefield": 25}


class Round(msgspec.Struct):
    id: str
    status: str


class Wallet(msgspec.Struct):
    can_refill: bool


class Play(msgspec.Struct):
    round: Round
    wallet: Wallet


@dataclass
class Load:
    seconds: float = 0
    rounds: int = 0
    latencies: list = field(default_factory=list)
    errors: Counter = field(default_factory=Counter)

    @property
    def moves_per_second(self):
        return len(self.latencies) / self.seconds

    @property
    def rounds_per_second(self):
        return self.rounds / self.seconds

    @property
    def median_ms(self):
        return 1000 * median(self.latencies)

    @property
    def p99_ms(self):
        return 1000 * sorted(self.latencies)[int(0.99 * len(self.latencies))]


def drive(port, players, *, seconds=float("inf"), rounds_each=10**6, seed=0, pause=0):
    """`players` are tokens or Logins, who wait up to twice `pause` seconds before each move.

    Every player finishes the round that they are in, so the next run starts clean.
    """
    load, started = Load(), perf_counter()

    async def play(number, credentials):
        wire, chance = Wire(port, credentials), random.Random(f"{seed}:{number}")
        try:
            for _ in range(rounds_each):
                await _play_round(wire, chance, load, pause)
                if perf_counter() > started + seconds:
                    break
        except (OSError, EOFError, RuntimeError) as error:
            load.errors[repr(error)] += 1
        wire.close()

    async def everyone():
        await asyncio.gather(*(play(*player) for player in enumerate(players)))

    asyncio.run(everyone())
    load.seconds = perf_counter() - started
    return load


async def _play_round(wire, chance, load, pause):
    async def move(route, body=None):
        if pause:
            await asyncio.sleep(chance.uniform(0, 2 * pause))
        sent = perf_counter()
        status, content = await wire.post(route, body)
        if status >= 300:
            raise RuntimeError(f"{status} {content[:200]}")
        load.latencies.append(perf_counter() - sent)
        return msgspec.json.decode(content, type=Play)

    game = chance.choice(list(CELLS))
    play = await move("rounds/", {"game": game, "mines": 3, "stake": 10})
    for cell in chance.sample(range(CELLS[game]), 3):
        if play.round.status == "active":
            play = await move(f"rounds/{play.round.id}/reveal/", {"cell": cell})
    if play.round.status == "active":
        play = await move(f"rounds/{play.round.id}/bank/")
    load.rounds += 1
    if play.wallet.can_refill:
        await wire.post("wallet/refill/")
