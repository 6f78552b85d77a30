from functools import cached_property

from django.conf import settings
from django.contrib.messages.storage import base, cookie, fallback, session
from django.http import HttpRequest


class _PrefixedCookieStorage(cookie.CookieStorage):
    cookie_name = f"{settings.MINES_COOKIE_PREFIX}messages"


class MessageStorage(fallback.FallbackStorage):
    """Django's own has no setting for its cookie's name, and makes a signer for every request."""

    def __init__(self, request: HttpRequest) -> None:
        base.BaseStorage.__init__(self, request)
        self._used_storages: set[base.BaseStorage] = set()

    @cached_property
    def storages(self) -> list[base.BaseStorage]:
        return [_PrefixedCookieStorage(self.request), session.SessionStorage(self.request)]
