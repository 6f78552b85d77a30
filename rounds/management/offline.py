"""What the commands that need no database have in common."""

from fractions import Fraction

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from rich.console import Console
from rich.table import Table

from rounds.games import Game, Terms
from rounds.games.display import two_decimals
from rounds.terms import mine_count_errors


class OfflineCommand(BaseCommand):
    # The checks would open the database and generate keys.
    requires_system_checks = ()

    def show(self, table: Table) -> None:
        console = Console(markup=False, highlight=False, emoji=False)
        with console.capture() as captured:
            console.print(table)
        self.stdout.write(captured.get(), ending="")


def enumerated_terms(game: Game, *, mines: int, stake: int) -> Terms:
    """Today's terms, with a support that comes from the rule and not from a stored table."""
    if errors := mine_count_errors(game, mines):
        raise CommandError(f"--mines {mines} is not allowed. {errors['mines']}")
    if stake not in game.stakes:
        raise CommandError(f"--stake {stake} is not allowed. {game.name} takes {game.stakes}.")
    return Terms.of(game, game.support(mines), stake=stake, payout_cap=settings.MINES_PAYOUT_CAP)


def percent(share: Fraction | float) -> str:
    return f"{two_decimals(100 * Fraction(share))}%"
