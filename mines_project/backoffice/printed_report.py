"""A period's report as tables. It is streamed, since a busy month outlasts a request."""

from collections.abc import Iterator
from datetime import datetime
from fractions import Fraction

from django.conf import settings
from django.template.loader import render_to_string
from django.utils import timezone

from mines_project.audit.period_reports.books import Report, WalletRow
from mines_project.audit.period_reports.events import acts_in, audits_in, reseeds_in
from mines_project.audit.period_reports.lines import GameLine
from mines_project.audit.period_reports.periods import Period
from mines_project.backoffice.audits import AuditRunsPage
from mines_project.backoffice.columns import PLAYER, Column, Table, badge, number, time_of
from mines_project.backoffice.log import LogPage, with_names
from mines_project.lib.damage import despite_damage
from rounds.games import GAMES
from rounds.games.display import two_decimals

MOST_ROWS = 5000
"""Of each table. The files have every row."""

_WALLETS_PER_CHUNK = 50


def _figure(heading: str, name: str) -> Column:
    return number(heading, lambda row: getattr(row.line, name))


def _per_100_staked(line: GameLine, coins: Fraction) -> str:
    return f"{two_decimals(100 * coins / line.staked)}%"


_WALLETS = (
    PLAYER,
    *(
        _figure(n.title(), n)
        for n in ("opening", "grants", "refills", "debits", "credits", "closing")
    ),
    _figure("In play at start", "opening_in_play"),
    _figure("In play at end", "closing_in_play"),
)
_DIFFERENCE = number(
    "Unexplained", lambda r: r.line.difference and badge(f"{r.line.difference:+,}", "loss")
)
_GAMES = (
    Column("Game", lambda line: GAMES[line.game].name if line.game in GAMES else line.game),
    number("Rounds", lambda line: line.rounds),
    number("Staked", lambda line: line.staked),
    number("Credited", lambda line: line.credited),
    number("Forfeited", lambda line: two_decimals(Fraction(line.forfeited))),
    number("Expected", lambda line: two_decimals(Fraction(line.expected))),
    number("Actual return", lambda g: _per_100_staked(g, g.credited + Fraction(g.forfeited))),
    number("Expected return", lambda line: _per_100_staked(line, Fraction(line.expected))),
)
_AUDITS = [each for each in AuditRunsPage.columns if each.heading != "Requested"]
_RESEEDS = (
    Column("Began", lambda reseed: datetime.fromisoformat(reseed.first_at)),
    Column("Ended", lambda reseed: datetime.fromisoformat(reseed.last_at)),
    number("Players", lambda reseed: reseed.players),
)


def report_chunks(period: Period) -> Iterator[str]:
    report = Report(period)
    wallets: list[WalletRow] = []
    for count, row in enumerate(report.wallets(), 1):
        if count <= MOST_ROWS or (row.line.difference and len(wallets) < 2 * MOST_ROWS):
            wallets.append(row)
        if count % _WALLETS_PER_CHUNK == 0:
            yield "\n"  # The totals come first, so until then this only keeps the reply alive.
    totals, audits, acts = report.totals, audits_in(period), acts_in(period)
    context = {
        "site": settings.MINES_SITE_NAME,
        "since": time_of(period.since),
        "until": time_of(period.until),
        "made": time_of(timezone.now()),
        "totals": totals,
        "wallets": Table.of((*_WALLETS, _DIFFERENCE) if totals.unreconciled else _WALLETS, wallets),
        "games": Table.of(_GAMES, report.games),
        "audits": Table.of(_AUDITS, despite_damage(audits)[:MOST_ROWS]),
        "audits_count": audits.count(),
        "reseeds": Table.of(_RESEEDS, reseeds_in(period)),
        "acts": Table.of(LogPage.columns, despite_damage(with_names(acts))[:MOST_ROWS]),
        "acts_count": acts.count(),
    }
    yield render_to_string("backoffice/report_tables.html", context)
