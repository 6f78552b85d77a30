"""One consistent view of a player's history, with no lock and no long transaction.

One statement reads the wallet with all that can still change: its open round and its active
pair. Everything up to there is otherwise fixed for ever, and is read in pages at any pace.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import msgspec
from django.db.models import Field, FilteredRelation, OuterRef, Q, QuerySet, Subquery

from mines_project.lib.records import AsText, OnDamage, Pages, columns_of, read_records
from mines_project.statements.records import PairRecord, Record, RoundRecord
from mines_project.statements.round_checks import ACTIVE
from rounds.models import Round, SeedPair
from wallets.models import LedgerEntry, Wallet
from wallets.replay import Entry, WalletState
from wallets.selectors import read_entries


class Snapshot(msgspec.Struct):
    wallet_id: int
    uuid: str
    # The wallet's own claims.
    sequence: int
    hash: str
    balance: int
    in_play: int
    carry: str
    updated_at: str
    # Where its tables end, which a damaged wallet may not admit.
    last_entry: int | None
    last_round: int | None
    last_pair: int | None
    open_round: int | None
    open_picks: str | None
    active_pair: int | None
    server_seed_hash: str | None
    next_server_seed_hash: str | None
    sealed_seed: str | None
    sealed_next_seed: str | None

    @property
    def wallet(self) -> WalletState:
        return WalletState(*(getattr(self, name) for name in WalletState.__struct_fields__))


def take_snapshots(wallet_ids: Iterable[int], on_damage: OnDamage | None = None) -> list[Snapshot]:
    wallets = Wallet.objects.filter(pk__in=list(wallet_ids)).annotate(
        open=FilteredRelation("rounds", condition=Q(rounds__status=ACTIVE)),
        active=FilteredRelation("seed_pairs", condition=Q(seed_pairs__retired_at=None)),
    )
    columns = [
        *columns_of(Wallet, ["pk", "uuid", *WalletState.__struct_fields__]),
        last_of(LedgerEntry.objects.all(), "sequence"),
        last_of(Round.objects.all(), "sequence"),
        last_of(SeedPair.objects.all(), "number"),
        *("open__sequence", "open__picks", "active__number"),
        *("active__server_seed_hash", "active__next_server_seed_hash"),
        *(AsText("active__sealed_seed"), AsText("active__sealed_next_seed")),
    ]
    rows = list(wallets.order_by("pk").values_list(*columns))
    snapshots = read_records(Snapshot, rows, on_damage)
    # Without its constraints, a database could hold two open rounds for one wallet.
    return list({snapshot.wallet_id: snapshot for snapshot in snapshots}.values())


def last_of(rows: QuerySet[Any], key: str) -> Subquery:
    """The highest key among each wallet's rows, for a query of wallets."""
    return _as_stored(rows.filter(wallet=OuterRef("pk")).order_by(f"-{key}").values(key)[:1])


def _as_stored(value: QuerySet[Any, Any]) -> Subquery:
    """Django would force a subquery's value to its column's type, and fail on a damaged one."""
    return Subquery(value, output_field=Field())


_OWN_PAIR = SeedPair.objects.filter(pk=OuterRef("seed_pair"), wallet=OuterRef("wallet"))
_ROUND_ROWS = Round.objects.annotate(pair=_as_stored(_OWN_PAIR.values("number"))).values_list(
    *columns_of(Round, RoundRecord.__struct_fields__)
)
_PAIR_ROWS = SeedPair.objects.values_list(*columns_of(SeedPair, PairRecord.__struct_fields__))

ROUNDS = Pages(RoundRecord, _ROUND_ROWS, key="sequence")
PAIRS = Pages(PairRecord, _PAIR_ROWS, key="number")


def as_it_was(pair: PairRecord, snapshot: Snapshot) -> PairRecord:
    was_active = pair.number == snapshot.active_pair and pair.retired_at is not None
    return pair.while_active() if was_active else pair


def read_history(
    snapshot: Snapshot,
    *,
    after_entry: int = 0,
    after_pair: int = 0,
    on_damage: OnDamage | None = None,
) -> Iterator[Record]:
    """In the order that things happened, each round before its debit, and the wallet last."""
    last_entry = _end(snapshot.last_entry, snapshot.sequence)
    entries = read_entries(
        snapshot.wallet_id, after=after_entry, up_to=last_entry, on_damage=on_damage
    )
    rounds = _read_rounds(snapshot, after_entry, on_damage)
    pairs = _read_pairs(snapshot, after_pair, on_damage)
    yield from _in_order(entries, rounds, pairs)
    yield snapshot.wallet


def _read_rounds(
    snapshot: Snapshot, after: int, on_damage: OnDamage | None
) -> Iterator[RoundRecord]:
    last = _end(snapshot.last_round, snapshot.sequence)
    for round in ROUNDS.read(snapshot.wallet_id, after=after, up_to=last, on_damage=on_damage):
        if round.sequence == snapshot.open_round:
            picks = snapshot.open_picks or ""
            has_moved_on = round.status != ACTIVE or round.picks != picks
            yield round.while_open(picks) if has_moved_on else round
        else:
            yield round


def _read_pairs(snapshot: Snapshot, after: int, on_damage: OnDamage | None) -> Iterator[PairRecord]:
    last = _end(snapshot.last_pair, snapshot.active_pair or 0)
    for pair in PAIRS.read(snapshot.wallet_id, after=after, up_to=last, on_damage=on_damage):
        yield as_it_was(pair, snapshot)


def _end(last_key: int | None, if_damaged: int) -> int:
    return if_damaged if last_key == -1 else last_key or 0


def _in_order(
    entries: Iterator[Entry], rounds: Iterator[RoundRecord], pairs: Iterator[PairRecord]
) -> Iterator[Record]:
    round, pair = next(rounds, None), next(pairs, None)
    for entry in entries:
        while pair is not None and pair.after_sequence < entry.sequence:
            yield pair
            pair = next(pairs, None)
        while round is not None and round.sequence <= entry.sequence:
            yield round
            round = next(rounds, None)
        yield entry
    for first, rest in ((pair, pairs), (round, rounds)):
        if first is not None:
            yield first
            yield from rest
