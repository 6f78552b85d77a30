"""The kinds of value that a setting can have."""

import os
import re
import unicodedata
from collections.abc import Sequence
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from urllib.parse import SplitResult, parse_qsl, urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.core.exceptions import ImproperlyConfigured

LONGEST_LABEL = 60

_QUOTED = re.compile(r"""\"([^"]*)"|'([^']*)'""")


def text(name: str) -> str:
    """Without quotes round it, which a shell removes but `docker run --env-file` passes on."""
    value = os.environ.get(name, "").strip()
    return value[1:-1].strip() if _QUOTED.fullmatch(value) else value


def items(name: str) -> list[str]:
    return text(name).replace(",", " ").split()


def choice(name: str, choices: Sequence[str], *, default: str) -> str:
    value = text(name).lower() or default
    if value not in choices:
        raise ImproperlyConfigured(f"{name} must be {' or '.join(choices)}, not {text(name)!r}.")
    return value


def whole_number(name: str, *, default: int, least: int, most: int) -> int:
    value = text(name) or str(default)
    if not (value.isdecimal() and len(value) < 20 and least <= int(value) <= most):
        raise ImproperlyConfigured(
            f"{name} must be a whole number from {least} to {most}, not {value!r}."
        )
    return int(value)


def label(name: str, *, default: str) -> str:
    """A few words that go into pages and mail headers."""
    value = text(name) or default
    kinds = set(map(unicodedata.category, value))
    if len(value) > LONGEST_LABEL or kinds & {"Cc", "Cs", "Zl", "Zp"}:
        raise ImproperlyConfigured(
            f"{name} must be one line of UTF-8 text, of at most {LONGEST_LABEL} characters."
        )
    return value


def token(name: str) -> str:
    """A secret that clients send in a header."""
    value = text(name)
    if not (value.isascii() and value.isprintable()):
        raise ImproperlyConfigured(
            f"{name} must be one line of ASCII, as `openssl rand -hex 32` prints."
        )
    return value


def url(name: str, *, schemes: Sequence[str], example: str) -> SplitResult | None:
    """The error never quotes the value, which may hold a password."""
    if not (value := text(name)):
        return None
    parts = split_url(value, schemes)
    if parts and not _has_cut_password(parts):
        return parts
    advice = " Percent-encode its user and password: # as %23, / as %2F, ? as %3F and @ as %40."
    raise ImproperlyConfigured(
        f"{name} must be a URL such as {example}.{advice if '@' in value else ''}"
    )


def split_url(value: str, schemes: Sequence[str]) -> SplitResult | None:
    try:
        parts = urlsplit(value)
        is_usable = value.isprintable() and parts.scheme in schemes and parts.port != 0
    except ValueError:
        return None
    return parts if is_usable else None


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def networks(name: str) -> list[IPv4Network | IPv6Network]:
    try:
        return [ip_network(item) for item in items(name)]
    except ValueError as reason:
        raise ImproperlyConfigured(
            f"{name} must list addresses or networks, such as 127.0.0.1,10.0.0.0/8: {reason}."
        ) from None


def time_zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(text(name) or "UTC")
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ImproperlyConfigured(
            f"{name} must name a time zone, such as Europe/Warsaw, not {text(name)!r}."
        ) from None


def _has_cut_password(parts: SplitResult) -> bool:
    """A bare #, / or ? ends the host part early, and the rest of the password lands after it."""
    options = parse_qsl(parts.query, keep_blank_values=True)
    after_host = [parts.path, *(key for key, _ in options)]
    return bool(parts.fragment) or any("@" in part for part in after_host)
