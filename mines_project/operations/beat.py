import time
from typing import Any

from celery.beat import Scheduler
from celery.schedules import schedule


class MonotonicScheduler(Scheduler):
    """Sends each message at its interval, whatever the date says.

    Celery's own goes by the date, and keeps it in a file. After a clock that was a year ahead,
    it would send nothing for a year.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self._due_at: dict[str, float] = {}
        super().__init__(*args, **kwargs)

    def tick(self, *args: Any, **kwargs: Any) -> float:
        """Returns the seconds until the next message."""
        for name, entry in self.schedule.items():
            if not isinstance(entry.schedule, schedule):
                continue  # Celery's nightly clean-up of results, of which there are none.
            now, interval = time.monotonic(), entry.schedule.seconds
            if now >= self._due_at.setdefault(name, now + interval):
                self._due_at[name] = now + interval
                self.apply_entry(entry, producer=self.producer)
        return max(0, min(self._due_at.values()) - time.monotonic())
