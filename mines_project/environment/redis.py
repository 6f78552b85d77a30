"""REDIS_URL, written so that Celery and the rate limiter read it alike."""

import os
import re
from urllib.parse import parse_qsl, urlencode

from django.core.exceptions import ImproperlyConfigured

from mines_project.environment.values import url

_EXAMPLE = "redis://:password@host:6379/0"
_CHOICES = {
    "ssl_cert_reqs": ("required", "optional", "none"),
    "ssl_check_hostname": ("true", "false"),
}
_PATHS = ("ssl_ca_certs", "ssl_ca_path", "ssl_certfile", "ssl_keyfile")


def redis_url() -> str:
    parts = url("REDIS_URL", schemes=("redis", "rediss"), example=_EXAMPLE)
    if parts is None:
        return ""
    if not re.fullmatch(r"/?[0-9]*", parts.path):
        raise ImproperlyConfigured(f"REDIS_URL must end in a database's number, as {_EXAMPLE}.")
    options = {key: _option(key, value) for key, value in parse_qsl(parts.query)}
    if parts.scheme == "rediss":
        # Left to itself, Celery accepts any certificate.
        options.setdefault("ssl_cert_reqs", "required")
    elif options:
        raise ImproperlyConfigured("REDIS_URL has TLS options, so it must begin with rediss://.")
    query = f"?{urlencode(options)}" if options else ""
    return f"{parts.scheme}://{parts.netloc}{parts.path}{query}"


def _option(key: str, value: str) -> str:
    if key in _CHOICES:
        # Celery's manual writes CERT_REQUIRED, which redis-py does not know.
        value = value.lower().removeprefix("cert_")
        if value not in _CHOICES[key]:
            raise ImproperlyConfigured(f"{key} in REDIS_URL must be {' or '.join(_CHOICES[key])}.")
    elif key not in _PATHS:
        known = ", ".join([*_CHOICES, *_PATHS])
        raise ImproperlyConfigured(f"REDIS_URL takes only these options: {known}.")
    elif not os.access(value, os.R_OK):
        raise ImproperlyConfigured(f"{key} in REDIS_URL must be a path that Mines can read.")
    return value
