"""With this folder on PYTHONPATH, the date is off by the seconds in the file $CLOCK_ERROR."""

import os
import time
from datetime import UTC, datetime
from pathlib import Path

from django.utils import timezone

_true_time, _error = time.time, Path(os.environ["CLOCK_ERROR"])

time.time = lambda: _true_time() + int(_error.read_text())
timezone.now = lambda: datetime.fromtimestamp(time.time(), UTC)
