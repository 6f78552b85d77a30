"""The bytes that the staff log's chain hashes. docs/reports.md describes them."""

import hashlib

import msgspec

BEFORE_FIRST_ACT = "0" * 64


class ActRecord(msgspec.Struct, forbid_unknown_fields=True, tag="act"):
    """An act in the spelling that is hashed. Nothing in it is trusted."""

    id: int
    at: str
    kind: str
    actor: int | None
    account: int | None
    subject: str
    message: str
    hash: str = ""

    def hash_after(self, previous_hash: str) -> str:
        fields = (self.id, self.at, self.kind, self.actor, self.account, self.subject, self.message)
        spelled = msgspec.json.encode(["mines-act-v1", *fields, previous_hash])
        return hashlib.sha256(spelled).hexdigest()
