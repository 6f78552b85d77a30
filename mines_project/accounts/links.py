"""The secret part of an invitation's or a reset link's address."""

import secrets

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse


def new_code() -> str:
    """128 bits, in letters and digits alone, so that no chat program cuts a link short."""
    return secrets.token_hex(16)


def link_to(route: str, code: str, request: HttpRequest) -> str:
    path = reverse(route, args=[code])
    public_url: str = settings.MINES_PUBLIC_URL
    return public_url + path if public_url else request.build_absolute_uri(path)
