"""Addresses on the web, in the form in which browsers send them."""

import re
from urllib.parse import SplitResult, quote

import idna
from django.core.exceptions import ImproperlyConfigured
from django.http.request import split_domain_port

from mines_project.environment.values import items, split_url, text

_PORTS = {"http": 80, "https": 443}


def public_url() -> SplitResult | None:
    if not (value := text("MINES_PUBLIC_URL")):
        return None
    if (parts := _origin(value)) is None:
        raise ImproperlyConfigured(
            "MINES_PUBLIC_URL must be a URL such as https://mines.example.org, with no path, "
            "and with only letters, digits, dots and hyphens in its host name."
        )
    return parts


def origins(name: str) -> list[str]:
    found = [_origin(item) for item in items(name)]
    if None in found:
        raise ImproperlyConfigured(
            f"{name} must list origins such as https://app.example.org, with no path or wildcard."
        )
    return [parts.geturl() for parts in found if parts]


def webhook_url(name: str) -> str:
    """The error never quotes the value, whose path is often a secret."""
    if not (value := text(name)):
        return ""
    parts = split_url(value, tuple(_PORTS))
    if not parts or parts.fragment or "@" in parts.netloc or not (host := _ascii_host(parts)):
        raise ImproperlyConfigured(
            f"{name} must be a URL such as https://hooks.example.org/secret, with no user or "
            "password. Percent-encode a # in it as %23."
        )
    return quote(parts._replace(netloc=host).geturl(), safe="%/:?=&@!$'()*+,;[]")


def cookie_prefix() -> str:
    value = text("MINES_COOKIE_PREFIX")
    if not re.fullmatch(r"([A-Za-z0-9][A-Za-z0-9_-]{0,31})?", value):
        raise ImproperlyConfigured(
            "MINES_COOKIE_PREFIX must be up to 32 ASCII letters, digits, - or _, and begin with "
            f"a letter or digit, such as club_, not {value!r}."
        )
    return value


def _origin(value: str) -> SplitResult | None:
    parts = split_url(value, tuple(_PORTS))
    if not parts or "@" in parts.netloc or parts.path.strip("/") or parts.query:
        return None
    host = _ascii_host(parts)
    # Django answers 400 to a Host header that it cannot split.
    return SplitResult(parts.scheme, host, "", "", "") if split_domain_port(host)[0] else None


def _ascii_host(parts: SplitResult) -> str:
    """With its port, unless that is the scheme's own. Empty if the name is not valid."""
    host = (parts.hostname or "").removesuffix(".")
    try:
        host = host if host.isascii() else idna.encode(host, uts46=True).decode()
    except UnicodeError:
        return ""
    if not host or " " in host:
        return ""
    host = f"[{host}]" if ":" in host else host
    return host if parts.port in (None, _PORTS[parts.scheme]) else f"{host}:{parts.port}"
