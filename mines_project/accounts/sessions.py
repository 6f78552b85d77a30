"""Django's database sessions, read by a prepared statement."""

from typing import Any

from django.contrib.sessions.backends import db
from django.utils import timezone

from mines_project.accounts.sql import find_session_data


class SessionStore(db.SessionStore):
    # The class's name salts the signature of every stored session.

    loaded_data: str | None = None

    def load(self) -> dict[str, Any]:
        data = self.loaded_data = find_session_data(self.session_key or "", now=timezone.now())
        if data is None:
            self._session_key = None
            return {}
        return self.decode(data)
