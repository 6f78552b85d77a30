"""An end that lies further off than its own period was set by a wrong clock, and counts as past."""

from datetime import datetime, timedelta

from django.db.models import Q

# How far the clocks of two servers may differ.
CLOCK_SKEW = timedelta(minutes=1)


def is_running(end: datetime, period: timedelta, now: datetime) -> bool:
    return now < end <= now + period + CLOCK_SKEW


def running(field: str, period: timedelta, now: datetime) -> Q:
    """`is_running` as a filter."""
    return Q(**{f"{field}__gt": now, f"{field}__lte": now + period + CLOCK_SKEW})
