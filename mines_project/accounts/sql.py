"""The lookup that precedes every move. `mines_project.lib.sql` says why it is written by hand."""

from typing import NamedTuple

from mines_project.lib.sql import fetch_row


class TokenOwner(NamedTuple):
    token_id: int
    user_id: int
    is_active: bool


def find_token_owner(token_hash: str) -> TokenOwner | None:
    row = fetch_row(
        """SELECT token.id, owner.id, owner.is_active
        FROM accounts_token token JOIN accounts_user owner ON owner.id = token.user_id
        WHERE token.hash = %s""",
        token_hash,
    )
    return None if row is None else TokenOwner(*row)
