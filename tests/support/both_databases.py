"""`make test`: the suite on SQLite, on PostgreSQL and in browsers, side by side."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed

from tests.support.services import Unavailable, postgres_program

NO_TESTS_CHOSEN = 5


def run(title, arguments):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *arguments]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    return title, done


def main(extra):
    parts = {"Browsers": ["-m", "browser"], "SQLite": ["-m", "not browser"]}
    statuses, skipped = [], None
    try:
        postgres_program("initdb")
        parts["PostgreSQL"] = ["--postgresql", "-m", "not browser"]
    except Unavailable as reason:
        skipped = f"Skipped the database tests on PostgreSQL. {reason}"
    print(f"Testing with {', '.join(parts)}. Each part reports as it ends.", flush=True)
    with ThreadPoolExecutor(len(parts)) as pool:
        runs = [pool.submit(run, title, arguments + extra) for title, arguments in parts.items()]
        for finished in as_completed(runs):
            title, done = finished.result()
            print(f"\n=== {title} ===\n{done.stdout}", end="", flush=True)
            statuses.append(done.returncode)
    if skipped:
        print(f"\n{skipped}")
        if os.environ.get("MINES_TEST_SKIPS") == "forbidden":
            return 1
    return 0 if 0 in statuses and set(statuses) <= {0, NO_TESTS_CHOSEN} else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
