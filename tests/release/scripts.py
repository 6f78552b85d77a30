import subprocess
import sys
from pathlib import Path

from tests.support.processes import free_port


def output_of(site, script):
    """What a script beside this one prints about the code that the site runs."""
    done = subprocess.run(
        [sys.executable, "-P", Path(__file__).with_name(script)],
        # The Celery app will not load without a broker's address. Nothing connects to it.
        env=site.environment(REDIS_URL=f"redis://127.0.0.1:{free_port()}/0"),
        cwd=site.folder,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout
