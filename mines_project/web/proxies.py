"""Who sent a request, and over what. Forwarded headers count only from a trusted proxy."""

from typing import Any

from django.conf import settings

from mines_project.lib.addresses import parse_address


def apply_forwarded_headers(environ: dict[str, Any]) -> None:
    if settings.MINES_PUBLIC_URL:
        environ["wsgi.url_scheme"] = settings.MINES_PUBLIC_URL.partition(":")[0]
    if not settings.MINES_TRUSTED_PROXIES or not _is_trusted(environ.get("REMOTE_ADDR", "")):
        return
    if (scheme := environ.get("HTTP_X_FORWARDED_PROTO")) in ("http", "https"):
        environ["wsgi.url_scheme"] = scheme
    # Each proxy appends its peer. Left of the first stranger, the client wrote what it liked.
    for hop in map(str.strip, reversed(environ.get("HTTP_X_FORWARDED_FOR", "").split(","))):
        if parse_address(hop) is None:
            return
        environ["REMOTE_ADDR"] = hop
        if not _is_trusted(hop):
            return


def _is_trusted(text: str) -> bool:
    address = parse_address(text)
    return address is not None and any(address in net for net in settings.MINES_TRUSTED_PROXIES)
