"""Games, rounds and seeds as the API spells them. `schema` describes these shapes."""

from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING

from django.conf import settings

from mines_project.lib.api.fields import Document
from mines_project.lib.text import timestamp
from rounds.games import Game, Position, Status, Terms
from rounds.games.paytable import Rung
from rounds.models import Round
from rounds.moves import Play
from wallets.api.documents import wallet_document
from wallets.models import Wallet
from wallets.rules import coins_for, parse_exact

if TYPE_CHECKING:
    from rounds.selectors import CountedPair

_NO_QUOTE = {"multiplier": None, "gross": None}


def game_document(game: Game, *, paused: bool) -> Document:
    return {
        "id": game.id,
        "name": game.name,
        "summary": game.summary,
        "rules_version": game.rules_version,
        "rows": game.rows,
        "columns": game.columns,
        "mine_counts": list(game.mine_counts),
        "stakes": list(game.stakes),
        "return_factor": float(game.return_factor),
        "return_factor_exact": str(game.return_factor),
        "multiplier_limit": game.multiplier_limit,
        "payout_cap": settings.MINES_PAYOUT_CAP if game.has_payout_cap else None,
        "cells_differ": game.cells_differ,
        "reload_abandons": game.reload_abandons,
        "paused": paused,
    }


def odds_document(position: Position) -> Document:
    terms = position.terms
    return {
        "status": position.status,
        **(_quoted(terms, position.remaining) if position.quote else _NO_QUOTE),
        "support": {"initial": terms.support.size, "current": position.remaining},
        "options": _options(position),
    }


def rung_document(terms: Terms, rung: Rung) -> Document:
    return {
        "picks": rung.picks,
        "cell": rung.cell,
        "support": rung.remaining,
        "survival_chance": float(rung.survival_chance),
        **_quoted(terms, rung.remaining),
        "expected_return": float(rung.expected_return),
        "expected_return_exact": str(rung.expected_return),
        "cut_by_cap": rung.quote.cut_by_cap,
        "status": rung.status,
    }


def play_document(play: Play) -> Document:
    return {
        "round": round_document(play.round, play.wallet, play.position),
        "wallet": wallet_document(play.wallet),
    }


def round_document(round: Round, wallet: Wallet, position: Position) -> Document:
    terms, pair = position.terms, round.seed_pair
    quote = position.quote if round.is_open else None
    if round.gross is not None:
        worth = _worth(parse_exact(round.gross), round.stake)
    else:
        worth = _quoted(terms, position.remaining) if quote else _NO_QUOTE
    return {
        "id": round.id,
        "game": round.game,
        "rules_version": round.rules_version,
        "mines": round.mines,
        "stake": round.stake,
        "payout_cap": round.payout_cap,
        "contest": round.contest,
        "status": round.status,
        "picks": round.picked_cells,
        "can_bank": quote is not None,
        "bank_credit": coins_for(quote.gross, wallet.exact_carry) if quote else None,
        **worth,
        "credit": round.credit,
        "support": {"initial": terms.support.size, "current": position.remaining},
        "options": _options(position) if round.is_open else [],
        "board": round.mine_cells,
        "seed": {
            "server_seed_hash": pair.server_seed_hash,
            "client_seed": pair.client_seed,
            "nonce": round.nonce,
            "server_seed": pair.server_seed,
        },
        "started_at": timestamp(round.started_at),
        "ended_at": round.ended_at and timestamp(round.ended_at),
    }


def current_pair_document(pair: "CountedPair") -> Document:
    return {**_pair(pair), "nonce": pair.rounds_dealt}


def revealed_pair_document(pair: "CountedPair") -> Document:
    return {
        **_pair(pair),
        "server_seed": pair.server_seed,
        "rounds": pair.rounds_dealt,
        "retired_at": pair.retired_at and timestamp(pair.retired_at),
    }


def _pair(pair: "CountedPair") -> Document:
    return {
        "number": pair.number,
        "origin": pair.origin,
        "server_seed_hash": pair.server_seed_hash,
        "next_server_seed_hash": pair.next_server_seed_hash,
        "client_seed": pair.client_seed,
        "client_seed_source": pair.client_seed_source,
        "created_at": timestamp(pair.created_at),
    }


def _options(position: Position) -> list[Document]:
    if position.status is not Status.ACTIVE:
        return []
    terms, boards = position.terms, position.remaining
    return [
        {"cell": cell, **_prospect(terms, boards, remaining)}
        for cell, remaining in position.boards_if_safe()
    ]


@lru_cache(maxsize=8192)
def _prospect(terms: Terms, boards: int, remaining: int) -> Document:
    """Of a cell that would leave `remaining` of the `boards`."""
    quote, disabled = terms.prospect(remaining)
    return {
        "safe_chance": remaining / boards,
        "support": remaining,
        **(_quoted(terms, remaining) if quote else _NO_QUOTE),
        "cut_by_cap": quote is not None and quote.cut_by_cap,
        "disabled": disabled,
    }


@lru_cache(maxsize=8192)
def _quoted(terms: Terms, remaining: int) -> Document:
    return _worth(terms.quote(remaining).gross, terms.stake)


def _worth(gross: Fraction, stake: int) -> Document:
    return {"multiplier": gross.numerator / (gross.denominator * stake), "gross": str(gross)}
