from datetime import datetime, timedelta

# How far the clocks of two servers may differ.
CLOCK_SKEW = timedelta(minutes=5)


def is_running(end: datetime, period: timedelta, now: datetime) -> bool:
    """An end further off than its own period was set by a wrong clock, and counts as past."""
    return now < end <= now + period + CLOCK_SKEW
