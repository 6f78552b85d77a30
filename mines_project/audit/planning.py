"""Splits a run into batches of wallets, for any number of workers to take."""

from collections.abc import Iterator
from datetime import UTC, datetime

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from mines_project.audit.models import AuditBatch, AuditedWallet, AuditRun
from mines_project.statements.history import last_of
from rounds.models import SeedPair
from wallets.models import Wallet

WALLETS_PER_BATCH = 50
ENTRIES_PER_BATCH = 20_000

_LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)


def start(run: AuditRun) -> None:
    """Does nothing if someone else has started the run."""
    wallets = _wallets_to_check(run)
    batches = [
        AuditBatch(run=run, wallet_ids=wallet_ids, leased_until=_LONG_AGO)
        for wallet_ids in [*_batched(wallets), []]
    ]
    with transaction.atomic():
        waiting = AuditRun.objects.filter(pk=run.pk, started_at=None)
        if waiting.update(started_at=timezone.now(), wallets_total=len(wallets)):
            AuditBatch.objects.bulk_create(batches, batch_size=500)


def entries_to_check(run: AuditRun) -> int:
    """By the wallets' own word, which is good enough for a progress bar."""
    return sum(length for _, length in _wallets_to_check(run))


def _wallets_to_check(run: AuditRun) -> list[tuple[int, int]]:
    """With their lengths, longest first, so that no worker is left alone with a long one."""
    wallets = Wallet.objects.all()
    if run.scope == AuditRun.Scope.CHANGED:
        # Never "ids above the last one seen": on PostgreSQL, id order is not commit order.
        as_it_was_left = AuditedWallet.objects.filter(
            wallet=OuterRef("pk"),
            findings_count=0,
            sequence=OuterRef("sequence"),
            balances=OuterRef("balance"),
            in_play=OuterRef("in_play"),
            pair=OuterRef("last_pair"),
        )
        with_pairs = wallets.annotate(last_pair=last_of(SeedPair.objects.all(), "number"))
        wallets = with_pairs.filter(~Exists(as_it_was_left))
    rows = list(wallets.order_by("-sequence", "pk").values_list("pk", "sequence"))
    return [(pk, length if isinstance(length, int) else 0) for pk, length in rows]


def _batched(wallets: list[tuple[int, int]]) -> Iterator[list[int]]:
    batch, entries = [], 0
    for pk, length in wallets:
        batch.append(pk)
        entries += length
        if len(batch) == WALLETS_PER_BATCH or entries >= ENTRIES_PER_BATCH:
            yield batch
            batch, entries = [], 0
    if batch:
        yield batch
