"""The released version of Mines, run from the repository's own history."""

import atexit
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from tests.support.services import Unavailable, program
from tests.support.site import ROOT, Site

RELEASED_COMMIT = "e977a4b104defbe1e72dfdc923c8e2049395140a"


@cache
def released_source():
    """A folder that holds the released files until this process ends."""
    git = program("git", hint="apt install git, or brew install git")
    archive = subprocess.run(
        [git, "archive", RELEASED_COMMIT], cwd=ROOT, capture_output=True, timeout=60
    )
    if archive.returncode:
        raise Unavailable(
            f"This checkout lacks the released commit, {RELEASED_COMMIT[:7]}. "
            "To get it: git fetch --unshallow"
        )
    folder = Path(tempfile.mkdtemp(prefix="mines-released-")).resolve()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True, timeout=60)
    return folder


class ReleasedSite(Site):
    """A site whose commands, servers and their child processes all run the released code."""

    def __init__(self, folder, **settings):
        self.source = released_source()
        self.mines = [sys.executable, str(self.source / "manage.py")]
        super().__init__(folder, PYTHONPATH=str(self.source), **settings)

    def run(self, *arguments, **options):
        return self._run([*self.mines, *map(str, arguments)], **options)

    def serve(self, *flags, **options):
        return super().serve(*flags, mines=self.mines, **options)

    def run_bot(self, url, **options):
        """The released example bot plays at `url`, and ends with the released `mines verify`."""
        page = (self.source / "docs/bot.md").read_text()
        (bot,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
        (self.folder / "bot.py").write_text(bot)
        mines = self.folder / "mines"
        mines.write_text(f'#!/bin/sh\nexec {shlex.join(self.mines)} "$@"\n')
        mines.chmod(0o755)
        path = f"{self.folder}{os.pathsep}{os.environ['PATH']}"
        return self._run([sys.executable, "bot.py", url], PATH=path, no_proxy="*", **options)

    def _run(self, command, *, check=True, stdin="", timeout=600, **settings):
        done = subprocess.run(
            command,
            env=self.environment(**settings),
            cwd=self.folder,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=timeout,
        )
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return done
