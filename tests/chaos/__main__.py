"""`make chaos`: a seeded storm on loopback that stops by itself."""

import argparse
import tempfile
import time
from pathlib import Path

from tests.chaos import storm
from tests.support.services import Unavailable


def main():
    parser = argparse.ArgumentParser(prog="make chaos ARGS=", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--moves", type=int, default=100_000)
    parser.add_argument(
        "--faults", "--kills", type=int, default=48, help="kills, freezes and locks"
    )
    parser.add_argument("--seconds", type=int, default=1200, help="the longest that it may rage")
    options = parser.parse_args()
    print(f"Playing {options.moves:,} moves through {options.faults} faults ...", flush=True)
    started = time.monotonic()
    with tempfile.TemporaryDirectory(prefix="mines-chaos-") as folder:
        figures = storm.run(Path(folder), **vars(options))
    for name, count in {**figures, "seconds": round(time.monotonic() - started)}.items():
        print(f"{count:>9,} {name}")
    print(
        "Every acknowledged move is there once, the audit is clean, and every statement verifies."
    )
    if figures[storm.LONGEST_WAIT] > 10_000:
        raise SystemExit("But a request outlasted its deadline of 10 s.")
    if figures["moves"] < options.moves or figures["faults"] < options.faults:
        raise SystemExit("But the time ran out first. Raise --seconds.")


if __name__ == "__main__":
    try:
        main()
    except Unavailable as reason:
        raise SystemExit(reason) from None
