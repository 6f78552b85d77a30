"""A dishonest server: it changes what it likes, then redoes its hashes and signs correctly."""

import hashlib
from fractions import Fraction

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from tests.statements import stranger

KEY = Ed25519PrivateKey.from_private_bytes(bytes(range(32)))


def sign(lines, key=KEY):
    *signed, _ = lines
    public_key = key.public_key().public_bytes_raw()
    signed[0] = signed[0] | {
        "public_key": public_key.hex(),
        "key_id": hashlib.sha256(public_key).hexdigest()[:16],
    }
    signature = key.sign(stranger.signed_message(signed)).hex()
    return [*signed, {"type": "signature", "signature": signature}]


def honestly(round, carry):
    return divmod(Fraction(round["gross"]) + carry, 1)


def forge(lines, *, pay=honestly):
    """Derives the whole ledger again from the rounds and pairs, then signs."""
    header, *history, wallet, _ = lines
    previous, sequence, balance, carry, round, pair = "0" * 64, 0, 0, Fraction(0), None, None
    for line in history:
        if line["type"] == "pair":
            pair, line["after_sequence"] = line, sequence
        elif line["type"] == "round":
            round, line["sequence"] = line, sequence + 1
        else:
            if line["kind"] == "credit":
                round["credit"], carry = pay(round, carry)
                line |= {"amount": round["credit"], "gross": round["gross"]}
            else:
                line["amount"] = -round["stake"] if line["kind"] == "debit" else 1000 - balance
            sequence, balance = sequence + 1, balance + line["amount"]
            line |= {"sequence": sequence, "balance": balance}
            line["details_hash"] = stranger.details_hash(line, round, pair)
            line["hash"] = previous = stranger.entry_hash(header["wallet"], line, previous)
            wallet["updated_at"] = line["created_at"]
    in_play = round["stake"] if round and round["status"] == "active" else 0
    wallet |= {"sequence": sequence, "hash": previous, "balance": balance, "in_play": in_play}
    wallet["carry"] = str(carry)
    return sign(lines)
