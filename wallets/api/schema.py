"""The shapes of `documents`, for the OpenAPI schema."""

from typing import Any

from rest_framework import serializers

from mines_project.lib.api.fields import exact_field, hash_field
from wallets.rules import Kind


class HeadSerializer(serializers.Serializer[Any]):
    sequence = serializers.IntegerField()
    hash = hash_field("Note it, and `mines verify --head` can prove that history extends it.")


class WalletSerializer(serializers.Serializer[Any]):
    balance = serializers.IntegerField()
    carry = serializers.FloatField(help_text="For display.")
    carry_exact = exact_field("The fraction of a coin that the next credit starts from.")
    in_play = serializers.IntegerField(help_text="The stake of the open round, or 0.")
    can_refill = serializers.BooleanField()
    head = HeadSerializer()


class EntrySerializer(serializers.Serializer[Any]):
    sequence = serializers.IntegerField()
    kind = serializers.ChoiceField([kind.value for kind in Kind])
    amount = serializers.IntegerField()
    balance = serializers.IntegerField(help_text="After this entry.")
    gross = exact_field("A credit's return before rounding.", allow_null=True)
    round = serializers.UUIDField(allow_null=True)
    hash = hash_field("Covers this entry and all before it.")
    created_at = serializers.DateTimeField()
