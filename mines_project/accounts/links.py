"""The secret part of an invitation's or a reset link's address."""

import secrets

from django.http import HttpRequest
from django.urls import reverse

from mines_project.lib.urls import absolute_url


def new_code() -> str:
    """128 bits, in letters and digits alone, so that no chat program cuts a link short."""
    return secrets.token_hex(16)


def link_to(route: str, code: str, request: HttpRequest) -> str:
    return absolute_url(request, reverse(route, args=[code]))
