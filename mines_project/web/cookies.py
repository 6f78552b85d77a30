from django.conf import settings
from django.contrib.messages.storage import cookie, fallback, session


class _PrefixedCookieStorage(cookie.CookieStorage):
    cookie_name = f"{settings.MINES_COOKIE_PREFIX}messages"


class MessageStorage(fallback.FallbackStorage):
    """Django's own, which has no setting for its cookie's name."""

    storage_classes = (_PrefixedCookieStorage, session.SessionStorage)
