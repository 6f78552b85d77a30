"""The mail server, and addresses to send from and to."""

import email.policy
from typing import Any
from urllib.parse import unquote

from django.core.exceptions import ImproperlyConfigured

from mines_project.environment.values import is_loopback, text, url

_EXAMPLE = "smtp+starttls://user:password@mail.example.org:587"
_PORTS = {"smtp": 25, "smtp+starttls": 587, "smtps": 465, "smtp+insecure": 25}


def mail_server() -> dict[str, Any] | None:
    parts = url("MINES_MAIL_URL", schemes=tuple(_PORTS), example=_EXAMPLE)
    if parts is None:
        if text("MINES_ALERT_MAIL"):
            raise ImproperlyConfigured("MINES_ALERT_MAIL needs MINES_MAIL_URL, a mail server.")
        return None
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    if not parts.hostname or parts.path.strip("/") or parts.query:
        raise ImproperlyConfigured(f"MINES_MAIL_URL must end in a host or port, as {_EXAMPLE}.")
    if bool(user) != bool(password) or not (user + password).isascii():
        raise ImproperlyConfigured(
            "MINES_MAIL_URL must have both a user and a password, in ASCII, or neither."
        )
    if not text("MINES_PUBLIC_URL"):
        raise ImproperlyConfigured("MINES_MAIL_URL needs MINES_PUBLIC_URL, for links in mail.")
    starttls = _starttls(parts.scheme, is_local=is_loopback(parts.hostname), logs_in=bool(user))
    return {
        "backend": (
            "mines_project.operations.mail.TlsWhereOfferedBackend"
            if starttls == "where offered"
            else "django.core.mail.backends.smtp.EmailBackend"
        ),
        "host": parts.hostname,
        "port": parts.port or _PORTS[parts.scheme],
        "user": user,
        "password": password,
        "starttls": starttls != "never",
        "tls": parts.scheme == "smtps",
    }


def mail_address(name: str) -> str:
    """One address, with or without a name before it."""
    if (value := text(name)) and not _is_one_address(value):
        raise ImproperlyConfigured(
            f"{name} must be one address, such as ada@example.org or Ada <ada@example.org>."
        )
    return value


def _starttls(scheme: str, *, is_local: bool, logs_in: bool) -> str:
    if scheme != "smtp":
        return "always" if scheme == "smtp+starttls" else "never"
    if is_local:
        # A relay on the same machine seldom has a certificate for "localhost".
        return "where offered" if logs_in else "never"
    return "always" if logs_in else "where offered"


def _is_one_address(value: str) -> bool:
    try:
        header = email.policy.default.header_factory("To", value)
        (address,) = header.addresses
    except (ValueError, IndexError, AttributeError):  # The parser raises all three.
        return False
    is_whole = address.username and address.domain and not header.defects
    return bool(is_whole) and value.isprintable()
