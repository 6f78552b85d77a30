"""Results as people tell them: a podium, an entrant's rounds, and a few lines of emoji."""

from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from mines_project.contests import rules, selectors
from mines_project.contests.models import Contest, Entrant
from mines_project.contests.selectors import Standing
from mines_project.lib.text import counted
from rounds.games import Status
from rounds.models import Round
from rounds.replay import Picture, picture_of
from wallets.rules import parse_exact

_PODIUM_PLACES = 3
_NAMES_ON_A_PLACE = 3
_BIG_WIN = 200
_UNPLAYED = "⬜"


class PodiumPlace(NamedTuple):
    rank: int
    points: int
    named: list[Standing]
    others: int  # Who share the rank too.


class Turn(NamedTuple):
    number: int
    round: Round

    @property
    def points(self) -> Fraction:
        return rules.points_for(parse_exact(self.round.gross or "0"))

    @property
    def whole_points(self) -> int:
        return int(self.points)

    @property
    def picture(self) -> Picture:
        return picture_of(self.round)

    @property
    def emoji(self) -> str:
        if not self.points:
            return "💥" if self.round.status == Status.LOST else "⬛"
        return "💎" if self.points >= _BIG_WIN else "🟩"


def podium(contest: Contest) -> list[PodiumPlace]:
    """The first three ranks, without anyone who scored nothing."""
    best = selectors.standings(contest, limit=_PODIUM_PLACES - 1 + _NAMES_ON_A_PLACE)
    places = []
    for rank, tied in groupby(best, key=lambda standing: standing.rank):
        named = list(tied)[:_NAMES_ON_A_PLACE]
        if rank > _PODIUM_PLACES or named[0].points == "0":
            break
        may_be_more = len(named) == _NAMES_ON_A_PLACE
        others = selectors.count_level_with(contest, named[0]) - len(named) if may_be_more else 0
        places.append(PodiumPlace(rank, named[0].whole_points, named, others))
    return places


def turns_of(entrant: Entrant) -> list[Turn]:
    return [Turn(*each) for each in enumerate(selectors.scored_rounds(entrant), 1)]


def result_text(entrant: Entrant, *, rank: int, url: str) -> str:
    """It shows how each round went, and nothing of any board."""
    contest = entrant.contest
    faces = [turn.emoji for turn in turns_of(entrant)]
    faces += [_UNPLAYED] * (contest.rounds - len(faces))
    width = 5 if contest.rounds <= 10 else 10
    score = counted(int(entrant.exact_points), "point")
    if entrant.ranked:
        score += f", rank {rank:,} of {selectors.ranked_entrants(contest):,}"
        score += "" if contest.finished else " so far"
    lines = ["".join(faces[at : at + width]) for at in range(0, len(faces), width)]
    return "\n".join([str(contest), *lines, score, url])
