"""The commands under "Upgrades" in docs/operations.md, from the released commit and back to it."""

import re
import shlex
import subprocess
from uuid import uuid4

import pytest

from tests.support.players import Bot
from tests.support.release import ReleasedSite
from tests.support.services import create_database, postgres_program
from tests.support.site import MINES, ROOT

pytestmark = pytest.mark.slow("sqlite")


def documented(heading):
    section = (ROOT / "docs/operations.md").read_text().partition(f"# {heading}\n")[2]
    return re.findall(r"```sh\n(.*?)```", section.partition("\n## ")[0], re.DOTALL)


def follow(steps, site, mines):
    """Runs the lines that apply to the site's database, with `mines` as the given version."""
    on_postgresql = bool(site.settings["DATABASE_URL"])
    other = "# SQLite" if on_postgresql else "# PostgreSQL"
    programs = {"mines": mines}
    if on_postgresql:
        programs |= {name: [postgres_program(name)] for name in ("pg_dump", "pg_restore")}
    lines = [f'{name}() {{ {shlex.join(command)} "$@"; }}' for name, command in programs.items()]
    lines += [line for line in steps.splitlines() if other not in line]
    options = {"env": site.environment(), "cwd": site.folder, "capture_output": True, "text": True}
    done = subprocess.run(["sh", "-ec", "\n".join(lines)], timeout=600, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_documented_upgrade_and_the_way_back(new_site):
    before, after, back = documented("Upgrades")
    with ReleasedSite(new_site.folder, **new_site.settings) as released:
        server = released.serve()
        bot = Bot(server.url)
        finished, open_round = bot.play(), bot.start()
        server.stop()
        follow(before, released, released.mines)

        assert "extends the checkpoint" in follow(after, new_site, MINES)
        server = new_site.serve()
        bot.url = server.url
        assert bot.get(f"rounds/{finished['id']}/").json().items() >= finished.items()
        assert bot.post(f"rounds/{open_round['id']}/abandon/").status_code == 200
        server.stop()

        assert "newer Mines" in released.run("prepare", check=False).stderr
        if url := released.settings["DATABASE_URL"]:
            released.settings["DATABASE_URL"] = create_database(url, uuid4().hex)
        assert "The books are sound." in follow(back, released, released.mines)
