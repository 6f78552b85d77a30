"""The wallet's arithmetic and the bytes that its chain hashes, in plain Python."""

import hashlib
from enum import StrEnum
from fractions import Fraction

OPENING_BALANCE = 1000
REFILL_BELOW = 10
BEFORE_FIRST_ENTRY = "0" * 64


class Kind(StrEnum):
    GRANT = "grant"
    DEBIT = "debit"
    CREDIT = "credit"
    REFILL = "refill"


def may_refill(*, balance: int, in_play: int) -> bool:
    return balance < REFILL_BELOW and not in_play


def coins_for(gross: Fraction, carry: Fraction) -> int:
    """floor(gross + carry), without reducing a fraction of hundreds of digits."""
    numerator = gross.numerator * carry.denominator + carry.numerator * gross.denominator
    return numerator // (gross.denominator * carry.denominator)


def settle(gross: Fraction, carry: Fraction) -> tuple[int, Fraction]:
    """The coins to credit, and the fraction to carry on."""
    whole, rest = divmod(gross.numerator, gross.denominator)
    if not rest:
        return whole, carry
    coins = coins_for(gross, carry)
    return coins, gross - coins + carry


def parse_exact(text: str) -> Fraction:
    """Read `24480/101` or `120`. Any other spelling of the value is a ValueError."""
    numerator, _, denominator = text.partition("/")
    if numerator.isdecimal() and (denominator or "1").isdecimal() and int(denominator or 1):
        value = Fraction(int(numerator), int(denominator or 1))
        if str(value) == text:
            return value
    raise ValueError(f"{text[:40]!r} is not a fraction in lowest terms.")


def hash_lines(*fields: str | int | None) -> str:
    """SHA-256 of the fields in UTF-8, joined by line feeds. None is an empty line."""
    text = "\n".join(["" if field is None else str(field) for field in fields])
    return hashlib.sha256(text.encode()).hexdigest()


def entry_hash(
    *,
    wallet: str,
    sequence: int,
    kind: str,
    amount: int,
    balance: int,
    gross: str | None,
    round: str | None,
    details_hash: str | None,
    created_at: str,
    previous_hash: str,
) -> str:
    return hash_lines(
        "mines-entry-v1",
        wallet,
        sequence,
        kind,
        amount,
        balance,
        gross,
        round,
        details_hash,
        created_at,
        previous_hash,
    )
