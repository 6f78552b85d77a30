"""One seed pair against its commitment and the pair before it. Plain Python."""

import re

from mines_project.lib.mismatches import Mismatch, differing
from mines_project.statements.records import PairRecord
from rounds.games.seeds import clean_client_seed, commitment

FIRST, ROTATION, RESEED = "first", "rotation", "reseed"
BY_PLAYER, BY_SERVER = "player", "server"

_HEX = re.compile(r"[0-9a-f]{64}")
_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z", re.ASCII)


def revealed_seed(pair: PairRecord) -> str | None:
    """The pair's server seed, if it is revealed and is the one that was committed to."""
    seed = pair.server_seed
    return seed if seed is not None and commitment(seed) == pair.server_seed_hash else None


def check_pair(pair: PairRecord) -> list[Mismatch]:
    found = []
    if pair.server_seed is not None:
        if pair.retired_at is None:
            found.append(Mismatch("server seed of an active pair", "a sealed one", "a plain one"))
        elif revealed_seed(pair) is None:
            actual = commitment(pair.server_seed)
            found.append(Mismatch("hash of the server seed", pair.server_seed_hash, actual))
    for promise in (pair.server_seed_hash, pair.next_server_seed_hash):
        if not _HEX.fullmatch(promise):
            found.append(Mismatch("commitment", "64 hex digits", promise))
    for moment in (pair.created_at, pair.retired_at):
        if moment is not None and not _TIME.fullmatch(moment):
            found.append(Mismatch("time", "one in RFC 3339", moment))
    if not _is_clean(pair.client_seed):
        found.append(Mismatch("client seed", "one that the rules allow", pair.client_seed))
    sources = (BY_PLAYER, BY_SERVER) if pair.origin == ROTATION else (BY_SERVER,)
    if pair.client_seed_source not in sources:
        found.append(
            Mismatch("source of the client seed", " or ".join(sources), pair.client_seed_source)
        )
    return found


def check_succession(previous: PairRecord | None, pair: PairRecord) -> list[Mismatch]:
    if previous is None:
        return differing(("number", 1, pair.number), ("origin", FIRST, pair.origin))
    found = differing(
        ("number", previous.number + 1, pair.number),
        ("retirement of the pair before", pair.created_at, previous.retired_at),
    )
    # A reseed breaks the promise on purpose, and works even if the old seed is lost.
    if pair.origin == RESEED:
        return found
    found += differing(
        ("origin", ROTATION, pair.origin),
        ("commitment promised as next", previous.next_server_seed_hash, pair.server_seed_hash),
    )
    if previous.server_seed is None:
        found.append(Mismatch("server seed of the pair before", "a revealed one", None))
    return found


def _is_clean(client_seed: str) -> bool:
    try:
        return clean_client_seed(client_seed) == client_seed
    except ValueError:
        return False
