"""Who sent a request, and over what. Forwarded headers count only from a trusted proxy."""

import logging
import re
import time
from typing import Any

from django.conf import settings

from mines_project.lib.addresses import parse_address

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_WARNINGS = 3600

_APPLIED = "mines.forwarded_headers_applied"
_WITH_PORT = re.compile(r"\[(.+)\](?::\d+)?|([^:]+):\d+")
_warned_at: dict[str, float] = {}


def apply_forwarded_headers(environ: dict[str, Any]) -> None:
    if environ.get(_APPLIED):
        return
    environ[_APPLIED] = True
    if settings.MINES_PUBLIC_URL:
        environ["wsgi.url_scheme"] = settings.MINES_PUBLIC_URL.partition(":")[0]
    peer = environ.get("REMOTE_ADDR", "")
    if settings.MINES_TRUSTED_PROXIES and _is_trusted(peer):
        _apply_scheme(environ)
        _apply_client_address(environ)
    elif "HTTP_X_FORWARDED_FOR" in environ:
        warn_seldom(
            "%s sent X-Forwarded-For, which was ignored. If that is your proxy, add it to "
            "MINES_TRUSTED_PROXIES, or all players will share its limits.",
            peer,
        )
    _restore_hidden_origin(environ)


def warn_seldom(message: str, *args: object) -> None:
    """A wrong proxy is wrong on every request, and anyone can send the same headers."""
    now = time.monotonic()
    if message not in _warned_at or now - _warned_at[message] >= SECONDS_BETWEEN_WARNINGS:
        _warned_at[message] = now
        logger.warning(message, *args)


def _apply_scheme(environ: dict[str, Any]) -> None:
    # Where each proxy adds its own, the first is the browser's.
    scheme = environ.get("HTTP_X_FORWARDED_PROTO", "").partition(",")[0].strip().lower()
    if scheme in ("http", "https"):
        environ["wsgi.url_scheme"] = scheme


def _apply_client_address(environ: dict[str, Any]) -> None:
    # Each proxy appends its peer. Left of the first stranger, the client wrote what it liked.
    for hop in map(_without_port, reversed(environ.get("HTTP_X_FORWARDED_FOR", "").split(","))):
        if parse_address(hop) is None:
            warn_seldom(
                "%s is in MINES_TRUSTED_PROXIES, but gave no address in X-Forwarded-For. "
                "Have it do so, or all players will share its limits.",
                environ["REMOTE_ADDR"],
            )
            return
        environ["REMOTE_ADDR"] = hop
        if not _is_trusted(hop):
            return


def _restore_hidden_origin(environ: dict[str, Any]) -> None:
    """Under a proxy's `Referrer-Policy: no-referrer`, browsers send forms with `Origin: null`.

    Sec-Fetch-Site, which no page can set, still tells whether the form was one of ours.
    """
    if environ.get("HTTP_ORIGIN") == "null" and environ.get("HTTP_SEC_FETCH_SITE") == "same-origin":
        environ["HTTP_ORIGIN"] = f"{environ['wsgi.url_scheme']}://{environ.get('HTTP_HOST', '')}"


def _without_port(hop: str) -> str:
    match = _WITH_PORT.fullmatch(hop.strip())
    return match[1] or match[2] if match else hop.strip()


def _is_trusted(text: str) -> bool:
    address = parse_address(text)
    return address is not None and any(address in net for net in settings.MINES_TRUSTED_PROXIES)
