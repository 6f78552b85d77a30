import os
from difflib import get_close_matches

from django.core.exceptions import ImproperlyConfigured

NAMES = (
    "DATABASE_URL",
    "REDIS_URL",
    "MINES_ALERT_MAIL",
    "MINES_ALERT_URL",
    "MINES_CONTEST_HOSTS",
    "MINES_COOKIE_PREFIX",
    "MINES_CORS_ORIGINS",
    "MINES_DATA_DIR",
    "MINES_GUESTS",
    "MINES_LOG_LEVEL",
    "MINES_MAIL_FROM",
    "MINES_MAIL_URL",
    "MINES_METRICS_TOKEN",
    "MINES_PAYOUT_CAP",
    "MINES_PUBLIC_URL",
    "MINES_RATE_LIMITS",
    "MINES_SEAL_KEY",
    "MINES_SECRET_KEY",
    "MINES_SIGNING_KEY",
    "MINES_SIGNUPS",
    "MINES_SITE_NAME",
    "MINES_STAFF_2FA",
    "MINES_TIME_ZONE",
    "MINES_TRUSTED_PROXIES",
)
_PREFIX = "MINES_"


def refuse_misspelt_names() -> None:
    """Only near misses of a setting that is absent. Other programs set MINES_ variables too."""
    absent = {name.removeprefix(_PREFIX): name for name in NAMES if name not in os.environ}
    for given in sorted(os.environ.keys() - set(NAMES)):
        if not given.startswith(_PREFIX):
            continue
        if close := get_close_matches(given.removeprefix(_PREFIX), absent, n=1, cutoff=0.85):
            raise ImproperlyConfigured(
                f"{given} is not a setting. Rename it to {absent[close[0]]}, or unset it."
            )
