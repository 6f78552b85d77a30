"""How a round ends, whichever move ends it. The caller holds the player's lock."""

from datetime import UTC, datetime
from fractions import Fraction

from rounds import contest_hooks, sql
from rounds.games import Position, Status, Terms
from rounds.games.display import hundredths
from rounds.games.luck import expectation
from rounds.games.support import Board
from rounds.hashes import cells_text, outcome_hash
from rounds.models import DailyTally, Round
from rounds.sealing import active_seed
from wallets import ledger
from wallets.models import Wallet


def hidden_board(round: Round, terms: Terms) -> Board:
    """Draw an open round's board again. Raises SealBroken."""
    pair = round.seed_pair
    return terms.game.deal(
        terms.support,
        server_seed=active_seed(pair),
        client_seed=pair.client_seed,
        nonce=round.nonce,
    )


def settle(
    round: Round,
    wallet: Wallet,
    *,
    position: Position,
    ending: Status,
    board: Board | None,
    now: datetime,
) -> None:
    gross = position.gross_if(ending)
    if round.contest is not None and ending is not Status.VOIDED:
        round.scored, now = contest_hooks.registered().score(round, gross, now)
    round.status, round.gross = ending.value, str(gross)
    round.board = None if board is None else cells_text(board)
    outcome = outcome_hash(status=round.status, picks=round.picks, board=round.board)
    round.credit = ledger.credit(wallet, gross=gross, round=round.id, details_hash=outcome, now=now)
    round.ended_at = wallet.updated_at
    counts = ending is not Status.VOIDED
    tally = tally_of(round, position.terms, ending=ending, gross=gross) if counts else None
    sql.update_ending(round, tally)


def tally_of(round: Round, terms: Terms, *, ending: Status, gross: Fraction) -> DailyTally:
    assert round.ended_at is not None
    assert round.credit is not None
    luck = expectation(terms, picks=round.picked_cells, ending=ending)
    return DailyTally(
        wallet_id=round.wallet_id,
        day=round.ended_at.astimezone(UTC).date(),
        game=round.game,
        rounds=1,
        wins=int(gross > round.stake),
        staked=round.stake,
        credited=round.credit,
        best_hundredths=hundredths(gross / round.stake),
        expected=luck.expected,
        variance=luck.variance,
        forfeited=luck.forfeited,
    )
