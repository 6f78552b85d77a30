"""Honest histories of any length, played by the server's rules but with no database."""

import math
import random
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from uuid import UUID

from mines_project.lib.text import timestamp
from rounds.games import Status, Terms
from rounds.games.catalogue import DESCRIPTIONS
from rounds.games.seeds import commitment
from rounds.hashes import cells_text
from tests.statements.forgery import forge

BEGINNING = datetime(2025, 1, 1, tzinfo=UTC)


def history(rounds, *, seed, rounds_a_pair=5, daring=0.3):
    """Signed lines. With the chance `daring`, a round is played with the board in view."""
    play = _Simulation(random.Random(seed))
    for number in range(1, rounds + 1):
        play.round(daring)
        if number % rounds_a_pair == 0 or number == rounds:
            play.rotate()
    header = {"type": "statement", "version": 1, "issued_at": play.tick(), "wallet": play.uuid()}
    return forge([header, *play.lines, {"type": "wallet"}, {}])


class _Simulation:
    def __init__(self, rng):
        self.rng, self.lines, self.now = rng, [], BEGINNING
        self.pair, self.coins = None, Fraction(1000)
        self.next_seed = rng.randbytes(32).hex()
        self.entry("grant")
        self.rotate()

    def tick(self):
        self.now += timedelta(seconds=1)
        return timestamp(self.now)

    def uuid(self):
        return str(UUID(int=self.rng.getrandbits(128)))

    def entry(self, kind, round=None):
        entry = {"type": "entry", "kind": kind, "round": round, "gross": None}
        self.lines.append(entry | {"created_at": self.tick()})
        return timestamp(self.now)

    def rotate(self):
        before, now = self.pair, self.tick()
        if before:
            before |= {"server_seed": self.seed, "retired_at": now}
        self.seed, self.next_seed, self.nonce = self.next_seed, self.rng.randbytes(32).hex(), 0
        self.pair = {
            "type": "pair",
            "number": before["number"] + 1 if before else 1,
            "origin": "rotation" if before else "first",
            "server_seed_hash": commitment(self.seed),
            "next_server_seed_hash": commitment(self.next_seed),
            "client_seed": "".join(self.rng.choices('abcXYZ019:<"\\é幸🍀', k=12)),
            "client_seed_source": "player" if before else "server",
            "created_at": now,
            "server_seed": None,
            "retired_at": None,
        }
        self.lines.append(self.pair)

    def round(self, daring):
        rng, game = self.rng, self.rng.choice(DESCRIPTIONS)
        if self.coins < 10:
            self.entry("refill")
            self.coins += 1000 - math.floor(self.coins)
        stake = rng.choice([stake for stake in game.stakes if stake <= self.coins])
        support = game.support(rng.choice(game.mine_counts))
        terms = Terms.of(game, support, stake=stake, payout_cap=rng.choice([300, 10_000]))
        seeds = {"server_seed": self.seed, "client_seed": self.pair["client_seed"]}
        board = game.deal(support, **seeds, nonce=self.nonce)
        status, picks, position = self._picks(terms, board if rng.random() < daring else (), board)
        gross, id = position.gross_if(status), self.uuid()
        round = {
            "type": "round",
            "id": id,
            "pair": self.pair["number"],
            "nonce": self.nonce,
            "game": game.id,
            "rules_version": game.rules_version,
            "mines": support.mines,
            "stake": stake,
            "payout_cap": terms.payout_cap,
            "status": status.value,
            "picks": cells_text(picks),
            "board": cells_text(board),
            "gross": str(gross),
        }
        self.lines.append(round)
        round |= {"started_at": self.entry("debit", id), "ended_at": self.entry("credit", id)}
        self.coins += gross - stake
        self.nonce += 1

    def _picks(self, terms, avoided, board):
        position = terms.after()
        for _ in range(self.rng.randrange(30 if avoided else 6)):
            cells = [each.cell for each in position.options() if each.disabled is None]
            if not (cells := [cell for cell in cells if cell not in avoided]):
                break
            if (cell := self.rng.choice(cells)) in board:
                return Status.LOST, (*position.safe_picks, cell), position
            position = position.pick(cell)
        chosen = Status.BANKED if position.safe_picks else Status.ABANDONED
        ending = chosen if position.status is Status.ACTIVE else position.status
        return ending, position.safe_picks, position
