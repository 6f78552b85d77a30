"""Guests: ordinary accounts with no password, which only their browser's cookie opens."""

from datetime import timedelta
from uuid import uuid4

from django.conf import settings
from django.contrib.auth import login
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest

from mines_project.accounts import attempts
from mines_project.accounts.models import User
from mines_project.lib.addresses import client_network

# As long as browsers keep a cookie, because a guest cannot sign in again.
LOGIN_LIFETIME = timedelta(days=400)


def guests_allowed() -> bool:
    return bool(settings.MINES_GUESTS and settings.MINES_SIGNUPS_OPEN)


def is_guest(request: HttpRequest) -> bool:
    return isinstance(request.user, User) and request.user.is_guest


def create_guest(*, address: str) -> User:
    """Raises PermissionDenied or Throttled."""
    if not guests_allowed():
        raise PermissionDenied("This server has no guests. Sign in to play.")
    attempts.charge([attempts.SIGN_UPS_BY_ADDRESS.of(address)])
    guest = User(username=uuid4().hex, is_guest=True)
    guest.set_unusable_password()
    with transaction.atomic():
        guest.save()
        # Nobody can have taken this name: sign-up refuses spaces.
        guest.username = f"Guest {guest.pk}"
        guest.save(update_fields=["username"])
    return guest


def sign_in_as_guest(request: HttpRequest) -> User:
    """Whoever is signed in, or else a new guest. Raises PermissionDenied or Throttled."""
    if isinstance(request.user, User):
        return request.user
    guest = create_guest(address=client_network(request))
    login(request, guest)
    request.session.set_expiry(int(LOGIN_LIFETIME.total_seconds()))
    return guest
