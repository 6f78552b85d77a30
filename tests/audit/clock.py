from contextlib import contextmanager
from datetime import datetime
from unittest.mock import patch

from django.utils import timezone


@contextmanager
def clock_at(moment):
    """Stops this process's clock at a time, or at an RFC 3339 spelling of one."""
    moment = datetime.fromisoformat(moment) if isinstance(moment, str) else moment
    with patch.object(timezone, "now", lambda: moment):
        yield
