from dataclasses import replace
from typing import Any

from django.core.exceptions import ObjectDoesNotExist
from django.db.models import F, Q, QuerySet
from django.http import HttpRequest

from mines_project.audit.recheck import check_round
from mines_project.backoffice.base import RecordsPage
from mines_project.backoffice.columns import (
    PLAYER,
    Column,
    Table,
    badge,
    code,
    facts_of,
    name_of,
    net,
    number,
    round_link,
)
from mines_project.backoffice.filters import Choice, Filters, Period
from mines_project.backoffice.ledger_time import sequences_in
from mines_project.backoffice.search import Subject
from mines_project.backoffice.seed_pairs import SEED_FACTS, public_pairs
from mines_project.backoffice.wallets import LEDGER_COLUMNS
from mines_project.lib.paging import Selection
from rounds.games import EVERY_STAKE, Status
from rounds.models import Round, game_choices
from rounds.replay import replay
from rounds.templatetags.odds import times
from wallets.models import LedgerEntry, of_round
from wallets.rules import parse_exact

_IS_A_WIN = Q(credit__gt=F("stake"))


def _status(round: Round) -> str:
    if round.is_open:
        return badge("open", "open")
    won = (round.credit or 0) > round.stake
    return badge(round.status, "gain" if won else "" if round.credit else "loss")


def _multiplier(round: Round) -> str | None:
    return times(parse_exact(round.gross) / round.stake) if round.gross else None


_ROUND = Column("Round", lambda round: round_link(round.id))
_STARTED = Column("Started (UTC)", lambda round: round.started_at)
_GAME = Column("Game", lambda round: round.get_game_display())
_MINES = number("Mines", lambda round: round.mines)
_STAKE = number("Stake", lambda round: round.stake)
_MULTIPLIER = number("Multiplier", _multiplier)
_CREDIT = number("Credit", lambda round: round.credit)
_NET = number("Net", lambda r: None if r.credit is None else net(r.credit - r.stake))
_STATUS = Column("Status", _status)


class RoundsPage(RecordsPage[Round]):
    section, title = "Play", "Rounds"
    summary = "Every round. An open round's board is stored nowhere, and is shown to nobody."
    columns = (_ROUND, PLAYER, _STARTED, _GAME, _STATUS, _MINES, _STAKE, _MULTIPLIER, _CREDIT, _NET)
    facts = (
        PLAYER,
        _STATUS,
        Column("Game", lambda r: f"{r.get_game_display()}, rules version {r.rules_version}"),
        _MINES,
        _STAKE,
        number("Payout cap", lambda round: round.payout_cap),
        _STARTED,
        Column("Ended (UTC)", lambda round: round.ended_at),
        Column("Id", lambda round: code(round.id)),
    )
    exported = (
        *("id", "player", "started_at", "ended_at", "game", "rules_version", "mines", "stake"),
        *("payout_cap", "status", "picks", "board", "gross", "credit", "sequence", "nonce"),
    )
    choices = (
        Choice.of_field("game", game_choices()),
        Choice.of_field(
            "status", [(s.value, "open" if s is Status.ACTIVE else s.value) for s in Status]
        ),
        Choice.of_field("stake", [(stake, stake) for stake in EVERY_STAKE]),
    )
    dated_by = "started_at"
    row_template = "backoffice/round.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Round]:
        return _named_rounds()

    def select_all(self, newest: Selection, filters: Filters) -> Selection:
        if filters.cleaned_data["status"] == Status.ACTIVE:
            # Open rounds have an index of their own, so an old one is found at once.
            by_player = replace(newest, key=("wallet_id",)).filtered(status=Status.ACTIVE.value)
            return self.filter_by_date(by_player, filters.period)
        by_time = replace(newest, key=("started_at", "pk"))
        return by_time.between(filters.period.first, filters.period.last)

    def select_for(self, newest: Selection, subject: Subject, period: Period) -> Selection:
        if subject.round_id:
            return self.filter_by_date(newest.filtered(pk=subject.round_id), period)
        if subject.pair_id:
            dealt = replace(newest, key=("nonce",)).filtered(seed_pair_id=subject.pair_id)
            return self.filter_by_date(dealt, period)
        played = replace(newest, key=("sequence",)).filtered(wallet_id=subject.wallet_id)
        return played.between(*sequences_in(subject.wallet_id, period))

    def heading(self, row: Round) -> str:
        return f"Round {str(row.id)[:8]}"

    def describe(self, request: HttpRequest, row: Round) -> dict[str, Any]:
        entries = LedgerEntry.objects.filter(of_round(row.id)).order_by("sequence")
        pair = public_pairs().filter(pk=row.seed_pair_id).first()
        context = {
            "check": check_round(row),
            "entries": Table.of(LEDGER_COLUMNS, entries),
            "seeds": pair and [*facts_of(SEED_FACTS, pair), ("Nonce", row.nonce)],
        }
        try:
            return context | {"replay": replay(row)}
        except (ValueError, TypeError, LookupError, ObjectDoesNotExist):
            stored = [
                (name.title(), getattr(row, name)) for name in ("picks", "board", "gross", "credit")
            ]
            return context | {"stored": stored}


def largest_wins(count: int) -> Table:
    wins = _named_rounds().filter(_IS_A_WIN).order_by("-credit")[:count]
    return Table.of((_ROUND, PLAYER, _STARTED, _GAME, _MINES, _STAKE, _MULTIPLIER, _CREDIT), wins)


def _named_rounds() -> QuerySet[Round]:
    return Round.objects.annotate(player=name_of("wallet_id"))
