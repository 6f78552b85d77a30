"""The period of a report: it includes `since`, excludes `until`, and has ended."""

import time
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from django.conf import settings
from django.utils import timezone

from mines_project.lib.text import shown, timestamp

# A move is dated before it waits for its player's lock, so it can commit a few seconds later.
SETTLING_TIME = timedelta(seconds=5)


class BadPeriod(ValueError):
    """The message says what to type instead."""


class Period(NamedTuple):
    since: datetime
    until: datetime

    def __str__(self) -> str:
        return f"{_local(self.since)} to {_local(self.until)}"


def parse_moment(text: str) -> datetime:
    """In UTC. A date, or a time with no offset, is read in `MINES_TIME_ZONE`."""
    spelled = text.strip().upper()
    try:
        moment = datetime.fromisoformat(spelled)
        if moment.tzinfo is None:
            moment = moment.replace(tzinfo=settings.MINES_TIME_ZONE)
        in_utc = moment.astimezone(UTC)
    except (ValueError, OverflowError):
        raise BadPeriod(
            f"{shown(text)} is not a date such as 2026-03-01, or a time such as "
            "2026-03-01T09:30:00Z."
        ) from None
    # A day always has a first moment, even where the clocks change at midnight.
    has_time = len(spelled) > len("2026-03-01")
    if has_time and moment.utcoffset() != moment.replace(fold=1).utcoffset():
        raise BadPeriod(
            f"The clocks of {settings.MINES_TIME_ZONE} skip or repeat {shown(text)}. "
            "Add the offset that you mean, such as +01:00."
        )
    return in_utc


def ended_period(since: datetime, until: datetime) -> Period:
    # Two times in one zone would compare by the clock on the wall.
    period = Period(since.astimezone(UTC), until.astimezone(UTC))
    if period.since >= period.until:
        raise BadPeriod(
            "A period must end after it begins. It excludes its end, so one day runs "
            "until the next date."
        )
    if period.until > timezone.now():
        raise BadPeriod(
            f"That period has not ended: it runs until {_local(period.until)}, "
            f"and it is now {_local(timezone.now().replace(microsecond=0))}."
        )
    return period


def wait_until_settled(period: Period) -> None:
    """Otherwise one report's closing could differ from the next one's opening."""
    remaining = min(period.until + SETTLING_TIME - timezone.now(), SETTLING_TIME)
    time.sleep(max(remaining.total_seconds(), 0))


def _local(moment: datetime) -> str:
    try:
        return moment.astimezone(settings.MINES_TIME_ZONE).isoformat()
    except OverflowError:
        return timestamp(moment)
