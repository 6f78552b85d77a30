"""Heads that were seen earlier, by a checkpoint or by an audit, and must still be there."""

from collections.abc import Iterator, Mapping
from functools import reduce
from operator import or_

import msgspec
from django.db.models import Q

from mines_project.lib.mismatches import differing
from mines_project.lib.records import AsText
from mines_project.lib.text import shown
from mines_project.statements.records import Fault
from rounds.models import SeedPair
from wallets.models import LedgerEntry


class Anchor(msgspec.Struct, forbid_unknown_fields=True, tag="head"):
    """The seeds are here too, since the chain covers a pair only once it has dealt a round."""

    wallet: str
    sequence: int
    hash: str
    pair: int
    server_seed_hash: str
    next_server_seed_hash: str


def lost_anchors(anchors: Mapping[int, Anchor], *, seen_by: str) -> Iterator[tuple[int, Fault]]:
    """Takes up to a few hundred by wallet id, and yields each fault with that id."""
    if not anchors:
        return
    entries = reduce(or_, [Q(wallet_id=pk, sequence=at.sequence) for pk, at in anchors.items()])
    pairs = reduce(or_, [Q(wallet_id=pk, number=at.pair) for pk, at in anchors.items()])
    hashes = dict(list(LedgerEntry.objects.filter(entries).values_list("wallet", AsText("hash"))))
    columns = ("wallet", "server_seed_hash", "next_server_seed_hash")
    seeds = {pk: both for pk, *both in list(SeedPair.objects.filter(pairs).values_list(*columns))}
    for pk, anchor in anchors.items():
        if (found := hashes.get(pk)) != anchor.hash:
            what = f"hash seen by {seen_by}"
            yield pk, Fault(what, shown(anchor.hash), shown(found), sequence=anchor.sequence)
        active, following = seeds.get(pk, (None, None))
        for what, expected, found in differing(
            (f"commitment seen by {seen_by}", anchor.server_seed_hash, active),
            (f"next commitment seen by {seen_by}", anchor.next_server_seed_hash, following),
        ):
            yield pk, Fault(what, shown(expected), shown(found), pair=anchor.pair)
