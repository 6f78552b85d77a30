"""Reads requests into values. Whether the rules allow them is for the services to say."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import cache
from typing import Any

from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers
from rest_framework.request import Request

IDEMPOTENCY_KEY_LENGTH = 255
IDEMPOTENCY_KEY = OpenApiParameter(
    "Idempotency-Key",
    {"type": "string", "minLength": 1, "maxLength": IDEMPOTENCY_KEY_LENGTH},
    OpenApiParameter.HEADER,
    description="The same key gets what the first request made, however much later.",
)
# Proxies refuse a reply whose headers pass 4 KiB, and a character can take 12 bytes there.
_FIELDS_NAMED, _NAME_SHOWN = 6, 30
_LARGEST = 2**63 - 1
_DIGITS = re.compile(r"-?[0-9]{1,30}(\.0+)?")
_QUOTED = re.compile(r'"((?:[^"\\]|\\["\\])*)"')


class Body(dict[str, Any]):
    """A request's JSON object. `read` notes which of its fields the route does not take."""

    strict = False
    ignored: Sequence[str] = ()


def read(shape: type[serializers.Serializer[Any]], data: Any) -> Mapping[str, Any]:
    validator = _validator(shape)
    if isinstance(data, Body):
        unknown = [name for name in data if name not in validator.fields][:_FIELDS_NAMED]
        if unknown and data.strict:
            advice = f"There is no such field. This route takes {', '.join(validator.fields)}."
            raise serializers.ValidationError({name[:_NAME_SHOWN]: [advice] for name in unknown})
        data.ignored = [name[:_NAME_SHOWN] for name in unknown]
    values: Mapping[str, Any] = validator.run_validation(data)
    return values


@cache
def _validator(shape: type[serializers.Serializer[Any]]) -> serializers.Serializer[Any]:
    """Making a serializer copies all its fields. Validating keeps no state, so one will do."""
    return shape()


def idempotency_key(request: Request) -> str | None:
    key: str | None = request.META.get("HTTP_IDEMPOTENCY_KEY")
    if key is None:
        return None
    if quoted := _QUOTED.fullmatch(key):
        key = re.sub(r"\\(.)", r"\1", quoted[1])
    if not 1 <= len(key) <= IDEMPOTENCY_KEY_LENGTH:
        message = f"A key has 1 to {IDEMPOTENCY_KEY_LENGTH} characters; this has {len(key)}."
        raise serializers.ValidationError({"Idempotency-Key": [message]})
    return key


class WholeNumber(serializers.IntegerField):
    """3, 3.0 and "3" are all 3. true, 2.5 and "1_0" are no number."""

    default_error_messages = {"invalid": "Give a whole number."}

    def to_internal_value(self, data: Any) -> int:
        if isinstance(data, str) and _DIGITS.fullmatch(data):
            data = Decimal(data)
        if type(data) not in (int, Decimal) or not -_LARGEST <= data <= _LARGEST:
            self.fail("invalid")
        if data != int(data):
            self.fail("invalid")
        return int(data)


class Text(serializers.CharField):
    """A string exactly as it was sent."""

    default_error_messages = {"invalid": "Give a string."}

    def __init__(self, **options: Any) -> None:
        super().__init__(trim_whitespace=False, **options)

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            self.fail("invalid")
        return data
