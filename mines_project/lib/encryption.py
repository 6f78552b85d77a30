"""AES-GCM, with the nonce kept in front of the ciphertext."""

import secrets

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

_NONCE_BYTES = 12


def seal(key: bytes, secret: bytes, context: bytes = b"") -> bytes:
    nonce = secrets.token_bytes(_NONCE_BYTES)
    return nonce + AESGCM(key).encrypt(nonce, secret, context)


def unseal(key: bytes, sealed: bytes | memoryview, context: bytes = b"") -> bytes:
    """Raises InvalidTag if the key or the context is another, or the bytes were changed."""
    box = bytes(sealed)
    return AESGCM(key).decrypt(box[:_NONCE_BYTES], box[_NONCE_BYTES:], context)
