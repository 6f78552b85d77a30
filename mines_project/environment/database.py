"""Where the data is kept."""

import os
import re
from pathlib import Path
from typing import Any

import dj_database_url
import platformdirs
from django.core.exceptions import ImproperlyConfigured

from mines_project.environment.values import is_loopback, text, url

# A stray quote, a variable or a comment, which a shell would have dealt with.
_SHELL_SYNTAX = re.compile(r"""^["'“‘`]|["'”’`]$|\$[\w{(]|\s#""")  # noqa: RUF001


def data_dir() -> Path:
    """A misread name would start an empty site, so a doubtful one is refused."""
    typed, chosen = os.environ.get("MINES_DATA_DIR", "").strip(), text("MINES_DATA_DIR")
    if typed != chosen and os.path.isdir(typed):  # noqa: PTH112
        raise ImproperlyConfigured(
            f"MINES_DATA_DIR is in quotes, and {Path(typed).absolute()} exists, quotes and all. "
            "Move its files to the folder that you meant, and remove it."
        )
    if _SHELL_SYNTAX.search(chosen) and not os.path.isdir(chosen):  # noqa: PTH112
        raise ImproperlyConfigured(
            f"MINES_DATA_DIR is {chosen!r}, with a quote, variable or comment left in it. "
            "Write the path in full, or make that folder first if you mean it."
        )
    try:
        folder = Path(chosen or platformdirs.user_data_dir("mines", appauthor=False))
        return folder.expanduser().absolute()
    except RuntimeError:
        raise ImproperlyConfigured(
            f"MINES_DATA_DIR is {chosen!r}, but there is no such home folder. Write it in full."
        ) from None


def sqlite_database(folder: Path) -> dict[str, Any]:
    return {
        "ENGINE": "mines_project.lib.sqlite",
        "NAME": str(folder / "mines.sqlite3"),
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            # Only macOS heeds fullfsync. Its plain fsync leaves a commit in the drive's cache.
            "init_command": (
                "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON; "
                "PRAGMA recursive_triggers=ON"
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
    if _could_expose_password(config):
        config["OPTIONS"].setdefault("require_auth", "!password")
    return config


def _could_expose_password(config: dict[str, Any]) -> bool:
    """Unless told otherwise, libpq sends it as it is to any server that asks for it that way."""
    options = config["OPTIONS"]
    host = str(config["HOST"] or options.get("host") or text("PGHOST") or "localhost")
    has_chosen = "sslmode" in options or text("PGSSLMODE") or text("PGREQUIREAUTH")
    return not (has_chosen or host.startswith("/") or is_loopback(host))
