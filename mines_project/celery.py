"""The app behind `celery -A mines_project worker` and `celery -A mines_project beat`.

Nothing else imports it: web workers and commands never load Celery or wait for its broker.
"""

import logging
import os
import sys
from typing import Any

import django
from celery import Celery, signals
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

os.environ["DJANGO_SETTINGS_MODULE"] = "mines_project.settings"
try:
    django.setup()
    if not settings.REDIS_URL:
        raise ImproperlyConfigured(
            "Celery needs REDIS_URL. Without it, `mines serve` runs the same jobs itself."
        )
except ImproperlyConfigured as error:
    sys.exit(f"mines: {error}")

from mines_project.operations import jobs


def _every(seconds: int, task: str, *args: str) -> dict[str, Any]:
    # Messages that piled up while no worker ran are dropped unread.
    return {"task": task, "args": args, "schedule": seconds, "options": {"expires": 10 * seconds}}


app = Celery("mines", broker=settings.REDIS_URL, include=["mines_project.operations.tasks"])
app.conf.update(
    beat_schedule={
        "advance-audits": _every(jobs.SECONDS_BETWEEN_LOOKS_FOR_AUDITS, "mines.advance_audits"),
        "send-alerts": _every(jobs.SECONDS_BETWEEN_LOOKS_FOR_AUDITS, "mines.send_alerts"),
        **{
            name: _every(jobs.SECONDS_BETWEEN_ASKING, "mines.run_job", name)
            for name in jobs.SCHEDULE
        },
    },
    beat_scheduler="mines_project.operations.beat:MonotonicScheduler",
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    broker_transport_options={"global_keyprefix": "mines:"},
    task_ignore_result=True,
    # A busy worker must not hold messages that an idle one could take.
    task_acks_late=True,
    worker_prefetch_multiplier=1,
    worker_cancel_long_running_tasks_on_connection_loss=False,
)


@signals.setup_logging.connect
def keep_djangos_logging(**kwargs: Any) -> None:
    """Without a line for each of the messages that beat sends every few seconds."""
    for name in ("celery.beat", "celery.worker.strategy", "celery.app.trace"):
        logging.getLogger(name).setLevel(logging.WARNING)
