"""Reads settings from the environment. A bad one is refused with a line that names it."""

import os
from collections.abc import Sequence
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, unquote, urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import dj_database_url
import platformdirs
from django.core.exceptions import ImproperlyConfigured


def text(name: str) -> str:
    return os.environ.get(name, "").strip()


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


def url(name: str, *, schemes: Sequence[str], example: str) -> SplitResult | None:
    """The error never quotes the value, which may hold a password."""
    if not text(name):
        return None
    try:
        parts = urlsplit(text(name))
        if parts.scheme in schemes and parts.port != 0:
            return parts
    except ValueError:
        pass
    raise ImproperlyConfigured(f"{name} must be a URL such as {example}.")


def networks(name: str) -> list[IPv4Network | IPv6Network]:
    try:
        return [ip_network(item) for item in text(name).replace(",", " ").split()]
    except ValueError as reason:
        raise ImproperlyConfigured(f"{name} must list addresses or networks: {reason}.") from None


def time_zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(text(name) or "UTC")
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ImproperlyConfigured(
            f"{name} must name a time zone, such as Europe/Warsaw, not {text(name)!r}."
        ) from None


def data_dir() -> Path:
    chosen = text("MINES_DATA_DIR") or platformdirs.user_data_dir("mines", appauthor=False)
    return Path(chosen).expanduser().absolute()


def public_url() -> SplitResult | None:
    example = "https://mines.example.org"
    parts = url("MINES_PUBLIC_URL", schemes=("http", "https"), example=example)
    if parts and (not parts.hostname or parts.username or parts.path.strip("/") or parts.query):
        raise ImproperlyConfigured(f"MINES_PUBLIC_URL must be a host with no path, as {example}.")
    return parts


def sqlite_database(folder: Path) -> dict[str, Any]:
    return {
        "ENGINE": "mines_project.lib.sqlite",
        "NAME": str(folder / "mines.sqlite3"),
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": (
                "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA recursive_triggers=ON"
            ),
        },
    }


def postgresql_database() -> dict[str, Any] | None:
    example = "postgresql://user:password@host:5432/mines"
    if not url("DATABASE_URL", schemes=("postgres", "postgresql"), example=example):
        return None
    config: dict[str, Any] = dict(dj_database_url.parse(text("DATABASE_URL"), conn_max_age=None))
    if not config["NAME"]:
        raise ImproperlyConfigured(f"DATABASE_URL must name a database, as in {example}.")
    defaults = {"connect_timeout": 2, "tcp_user_timeout": 5000, "prepare_threshold": 0}
    config["OPTIONS"] = defaults | config.get("OPTIONS", {})
    return config


def mail_server() -> dict[str, Any] | None:
    example = "smtp+starttls://user:password@mail.example.org:587"
    ports = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}
    parts = url("MINES_MAIL_URL", schemes=tuple(ports), example=example)
    if parts is None:
        return None
    if not text("MINES_PUBLIC_URL"):
        raise ImproperlyConfigured("MINES_MAIL_URL needs MINES_PUBLIC_URL, for links in mail.")
    return {
        "host": parts.hostname,
        "port": parts.port or ports[parts.scheme],
        "user": unquote(parts.username or ""),
        "password": unquote(parts.password or ""),
        "starttls": parts.scheme == "smtp+starttls",
        "tls": parts.scheme == "smtps",
    }
