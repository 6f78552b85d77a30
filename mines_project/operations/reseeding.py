from typing import NamedTuple

from django.utils import timezone

from mines_project.statements.server_keys import adopt_keys
from rounds import seeds
from wallets.models import Wallet


class Reseeded(NamedTuple):
    players: int
    voided_rounds: int
    lost_seeds: int
    has_new_keys: bool

    def __str__(self) -> str:
        text = f"Players reseeded: {self.players}. Open rounds voided: {self.voided_rounds}."
        if self.lost_seeds:
            text += f" Seeds that these keys could not open, now lost for good: {self.lost_seeds}."
        if self.has_new_keys:
            text += " The database now uses this server's keys: restart every server with them."
        return text


def reseed_everyone() -> Reseeded:
    """One player at a time, so it is safe during play. If it is cut short, run it again."""
    wallet_ids = list(Wallet.objects.values_list("pk", flat=True))
    done = [seeds.reseed(wallet_id=pk, now=timezone.now()) for pk in wallet_ids]
    return Reseeded(
        players=len(done),
        voided_rounds=sum(each.voided_a_round for each in done),
        lost_seeds=sum(each.lost_the_seed for each in done),
        # Last, so that no server starts on new keys while a seed is still sealed under the old.
        has_new_keys=adopt_keys(),
    )
