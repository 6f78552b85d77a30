"""Signed JSON Lines, the envelope of statements and checkpoints alike."""

import hashlib
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import chain, islice
from typing import Annotated, Any, Self

import msgspec
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from mines_project.keys import key_id
from mines_project.lib.text import timestamp

VERSION = 1

_LINES_PER_CHUNK = 200
_encoder = msgspec.json.Encoder(order="sorted")

canonical = _encoder.encode
"""Keys sorted, no spaces, UTF-8, and no escape that JSON does not demand."""


class Header(msgspec.Struct, forbid_unknown_fields=True):
    version: int
    issued_at: str
    key_id: str
    public_key: Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f]{64}\Z")]

    @classmethod
    def kind(cls) -> str:
        return str(cls.__struct_config__.tag)

    @classmethod
    def issue(cls, *, key: Ed25519PrivateKey, now: datetime, **more: Any) -> Self:
        public_key = key.public_key().public_bytes_raw()
        return cls(VERSION, timestamp(now), key_id(public_key), public_key.hex(), **more)


class StatementHeader(Header, tag="statement"):
    wallet: str


class CheckpointHeader(Header, tag="checkpoint"):
    pass


class Signature(msgspec.Struct, forbid_unknown_fields=True, tag="signature"):
    signature: Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f]{128}\Z")]


def signed_chunks(
    header: Header, records: Iterable[msgspec.Struct], *, key: Ed25519PrivateKey
) -> Iterator[bytes]:
    digest, remaining = hashlib.sha256(), chain([header], records)
    while chunk := _encoder.encode_lines(list(islice(remaining, _LINES_PER_CHUNK))):
        digest.update(chunk)
        yield chunk
    signature = key.sign(_signed_message(header, digest.hexdigest()))
    yield _encoder.encode_lines([Signature(signature.hex())])


def is_genuine(header: Header, digest: str, signature: Signature) -> bool:
    public_key = bytes.fromhex(header.public_key)
    try:
        Ed25519PublicKey.from_public_bytes(public_key).verify(
            bytes.fromhex(signature.signature), _signed_message(header, digest)
        )
    except InvalidSignature:
        return False
    return header.key_id == key_id(public_key)


def _signed_message(header: Header, digest: str) -> bytes:
    return f"mines-{header.kind()}-v{header.version}\n{digest}".encode()
