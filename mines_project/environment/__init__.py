"""Reads settings from the environment. A bad one is refused with a line that names it."""

from mines_project.environment.database import data_dir, postgresql_database, sqlite_database
from mines_project.environment.mail import mail_address, mail_server
from mines_project.environment.names import NAMES, refuse_misspelt_names
from mines_project.environment.redis import redis_url
from mines_project.environment.values import (
    choice,
    label,
    networks,
    text,
    time_zone,
    token,
    url,
    whole_number,
)
from mines_project.environment.web import cookie_prefix, origins, public_url, webhook_url

__all__ = [
    "NAMES",
    "choice",
    "cookie_prefix",
    "data_dir",
    "label",
    "mail_address",
    "mail_server",
    "networks",
    "origins",
    "postgresql_database",
    "public_url",
    "redis_url",
    "refuse_misspelt_names",
    "sqlite_database",
    "text",
    "time_zone",
    "token",
    "url",
    "webhook_url",
    "whole_number",
]
