from typing import Any

from rest_framework import serializers

Document = dict[str, Any]


def exact_field(help_text: str, **options: Any) -> serializers.RegexField:
    return serializers.RegexField(r"^\d+(/\d+)?$", help_text=help_text, **options)


def hash_field(help_text: str, **options: Any) -> serializers.RegexField:
    return serializers.RegexField(r"^[0-9a-f]{64}$", help_text=help_text, **options)
