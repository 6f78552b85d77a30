"""What a search box's text names. Each look-up is indexed, and of something public."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from mines_project.accounts.models import User, fold_name
from rounds.models import Round, SeedPair
from wallets.models import Wallet

_UUID_DIGITS, _COMMITMENT_DIGITS = 32, 64

# Tables show the first eight digits of an id or a commitment.
_HEX = re.compile(r"[0-9a-f]{8,64}")


class Subject(NamedTuple):
    """A player, and perhaps one of their seed pairs, and perhaps one round of that."""

    wallet_id: int
    pair_id: int | None = None
    round_id: UUID | None = None


def find_subject(text: str) -> Subject | None:
    folded = fold_name(text)
    digits = folded.replace("-", "")
    by_name = User.objects.filter(folded_name=folded).values_list("pk")
    by_digits = list(_starting_with(digits)) if _HEX.fullmatch(digits) else []
    # A whole id comes before a name, so that no player's choice of name can hide a round.
    for query in [*by_digits, by_name] if len(digits) >= _UUID_DIGITS else [by_name, *by_digits]:
        if len(found := query[:2]) == 1:
            return Subject(*found[0])
    return None


def _starting_with(digits: str) -> Iterator[QuerySet[Any, Any]]:
    """As ranges, which an index serves on either database."""
    if len(digits) <= _UUID_DIGITS:
        ids = [UUID(digits.ljust(_UUID_DIGITS, filler)) for filler in "0f"]
        rounds = Round.objects.filter(pk__range=ids).order_by("pk")
        yield rounds.values_list("wallet_id", "seed_pair_id", "pk")
        yield Wallet.objects.filter(uuid__range=ids).order_by("uuid").values_list("pk")
    hashes = [digits.ljust(_COMMITMENT_DIGITS, filler) for filler in "0f"]
    pairs = SeedPair.objects.filter(server_seed_hash__range=hashes).order_by("server_seed_hash")
    yield pairs.values_list("wallet_id", "pk")
