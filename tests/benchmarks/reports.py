"""Whether a report's time follows its period, and its memory stays flat, as the history grows."""

import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tests.benchmarks.history import History
from tests.benchmarks.report import console, show, spread
from tests.support.services import Postgres
from tests.support.site import Site

REPEATS = 3


def run(folder: Path, postgres: Postgres, quick: bool) -> None:
    measure(folder, postgres, rounds=3_000 if quick else 100_000, repeats=1 if quick else REPEATS)


def measure(folder, postgres, *, rounds, repeats):
    console.print(f"Playing {rounds:,} rounds of history")
    with Site(folder / "reports", DATABASE_URL=postgres.create_database("reports")) as site:
        history, until = History(site, rounds), datetime.now(UTC) - timedelta(minutes=1)
        periods = {
            "A second": timedelta(seconds=1),
            "A day": timedelta(days=1),
            "A week": timedelta(weeks=1),
            "The whole history": timedelta(days=31),
        }
        rows = []
        for name, length in periods.items():
            command = [
                "report",
                "--since",
                (until - length).isoformat(),
                "--until",
                until.isoformat(),
            ]
            lines = map(json.loads, site.run(*command).stdout.splitlines())
            totals = next(line for line in lines if line["type"] == "totals")
            seconds, peaks = zip(*(history.command(*command) for _ in range(repeats)), strict=True)
            rows.append([name, f"{totals['entries']:,}", spread(seconds, 2), f"{max(peaks):.0f}"])
    title = f"mines report on {rounds:,} rounds and {totals['wallets']} wallets, start-up included"
    show(title, ["Period", "Entries", "Seconds", "MB"], rows)
