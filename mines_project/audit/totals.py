"""Sums players' daily tallies, so that the dashboard reads a few rows a day."""

from datetime import date, timedelta

from django.db.models import Count, Max, Sum
from django.utils import timezone

from mines_project.audit.models import DailyTotal
from rounds.models import DailyTally

_SUMMED = ("rounds", "wins", "staked", "credited", "expected", "variance", "forfeited")


def refresh_daily_totals(*, every_day: bool = False) -> None:
    """By default only from the day before the last one summed: older days do not change."""
    # A day in the future was summed by a wrong clock, and says nothing of the days before it.
    so_far = DailyTotal.objects.filter(day__lte=timezone.now().date())
    last = None if every_day else so_far.aggregate(day=Max("day"))["day"]
    since = last - timedelta(days=1) if last else date.min
    tallies = DailyTally.objects.filter(day__gte=since)
    players_of = dict(tallies.values_list("day").annotate(Count("wallet", distinct=True)))
    sums = tallies.values_list("day", "game").annotate(Count("pk"), *map(Sum, _SUMMED))
    totals = [
        DailyTotal(
            day=day,
            game=game,
            players=players,
            # Play goes on between the two queries.
            players_of_day=max(players, players_of.get(day, 0)),
            **dict(zip(_SUMMED, summed, strict=True)),
        )
        for day, game, players, *summed in sums.order_by("day", "game")
    ]
    DailyTotal.objects.bulk_create(
        totals,
        batch_size=500,
        update_conflicts=True,
        unique_fields=["day", "game"],
        update_fields=["players", "players_of_day", *_SUMMED],
    )
