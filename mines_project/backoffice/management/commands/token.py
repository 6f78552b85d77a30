from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import transaction

from mines_project.accounts.models import User
from mines_project.accounts.tokens import issue_token
from mines_project.backoffice.auditor_tokens import issue_auditor_token
from mines_project.lib.errors import Refusal
from mines_project.lib.text import shown
from mines_project.stafflog.models import Kind
from mines_project.stafflog.recording import record

_LONGEST_LABEL = 60


class Command(BaseCommand):
    help = "Prints a new API token for an account. It cannot be shown again."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", metavar="NAME", help="The account's name.")
        parser.add_argument(
            "--auditor",
            action="store_true",
            help="A token that reads the audit API and cannot play, for an auditor or operator.",
        )
        parser.add_argument("--name", default="", metavar="LABEL", help="What the token is for.")

    def handle(self, *args: Any, username: str, auditor: bool, name: str, **options: Any) -> None:
        if len(name) > _LONGEST_LABEL or not name.isprintable():
            raise CommandError(f"--name takes up to {_LONGEST_LABEL} printable characters.")
        user = _active_account(username)
        try:
            token = issue_auditor_token(user, name=name) if auditor else _player_token(user, name)
        except Refusal as refusal:
            raise CommandError(refusal) from None
        self.stdout.write(token)


def _active_account(username: str) -> User:
    try:
        user = User.objects.get_by_natural_key(username)
    except (User.DoesNotExist, UnicodeError):
        raise CommandError(f"There is no account named {shown(username)}.") from None
    if not user.is_active:
        raise CommandError(f"{user} is {'closed' if user.closed_at else 'suspended'}.")
    return user


@transaction.atomic
def _player_token(user: User, name: str) -> str:
    token = issue_token(user, name=name)
    record(Kind.TOKEN, "Made a player's token", by=None, account=user)
    return token
