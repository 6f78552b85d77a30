import json
from typing import NamedTuple

from tests.support.wire import Login

_SIGN_IN = """
import json
from django.test import Client
from mines_project.accounts.models import User
from mines_project.accounts.tokens import issue_token
def sign_in(user):
    client = Client()
    client.force_login(user)
    return user.pk, issue_token(user), client.cookies["sessionid"].value
print(json.dumps([sign_in(user) for user in %s]))
"""


class Account(NamedTuple):
    id: int
    token: str
    login: Login


def new_accounts(site, count, *, prefix="player", flags=()):
    return _sign_in(
        site, f"(User.objects.create_user(f'{prefix}{{n}}') for n in range({count}))", flags
    )


def accounts_with_history(site, count, *, rounds_each):
    """Call it on an empty installation. They are staff too, so that every page opens."""
    site.run("demo", "--players", count, "--rounds", count * rounds_each)
    promote = "User.objects.update(is_active=True, is_staff=True, is_superuser=True)"
    return _sign_in(site, f"{promote} and User.objects.order_by('-wallet__sequence')[:{count}]")


def _sign_in(site, users, flags=()):
    printed = site.run("shell", "--no-imports", *flags, "-c", _SIGN_IN % users).stdout
    return [Account(id, token, Login(key, "c" * 32)) for id, token, key in json.loads(printed)]
