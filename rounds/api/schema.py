"""The shapes of `documents`, for the OpenAPI schema."""

from typing import Any

from rest_framework import serializers

from mines_project.lib.api.fields import exact_field, hash_field
from rounds.api.inputs import game_field, status_field
from rounds.games import Disabled
from rounds.models import SeedPair
from wallets.api.schema import WalletSerializer


def _integers(help_text: str, **options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.IntegerField(), help_text=help_text, **options)


class GameSerializer(serializers.Serializer[Any]):
    id = game_field()
    name = serializers.CharField()
    summary = serializers.CharField()
    rules_version = serializers.IntegerField()
    rows = serializers.IntegerField()
    columns = serializers.IntegerField()
    mine_counts = _integers("Those that a round may have.")
    stakes = _integers("In coins.")
    return_factor = serializers.FloatField()
    return_factor_exact = exact_field("The share of a fair prize that is paid.")
    multiplier_limit = serializers.IntegerField(allow_null=True)
    payout_cap = serializers.IntegerField(allow_null=True)
    cells_differ = serializers.BooleanField(help_text="Whether cells have different odds.")
    reload_abandons = serializers.BooleanField()
    paused = serializers.BooleanField()


class Worth(serializers.Serializer[Any]):
    multiplier = serializers.FloatField(allow_null=True, help_text="gross / stake, for display.")
    gross = exact_field("The return, stake included.", allow_null=True)


class OptionSerializer(Worth):
    cell = serializers.IntegerField()
    safe_chance = serializers.FloatField()
    support = serializers.IntegerField(help_text="Boards left if this cell is safe.")
    cut_by_cap = serializers.BooleanField(help_text="The payout cap cuts this prize short.")
    disabled = serializers.ChoiceField([reason.value for reason in Disabled], allow_null=True)


class SupportSerializer(serializers.Serializer[Any]):
    initial = serializers.IntegerField()
    current = serializers.IntegerField(help_text="Boards compatible with the safe picks.")


class OddsSerializer(Worth):
    status = status_field()
    support = SupportSerializer()
    options = OptionSerializer(many=True)


class RungSerializer(Worth):
    picks = serializers.IntegerField()
    cell = serializers.IntegerField()
    support = serializers.IntegerField()
    survival_chance = serializers.FloatField()
    expected_return = serializers.FloatField()
    expected_return_exact = exact_field("Of always stopping here, as a share of the stake.")
    cut_by_cap = serializers.BooleanField()
    status = status_field()


class DrawnBoardSerializer(serializers.Serializer[Any]):
    board = _integers("The mines, ascending.")
    server_seed_hash = hash_field("The commitment of the seed given.")


class RoundSeedSerializer(serializers.Serializer[Any]):
    server_seed_hash = hash_field("The commitment.")
    client_seed = serializers.CharField()
    nonce = serializers.IntegerField()
    server_seed = hash_field("Null until the pair is rotated out.", allow_null=True)


class RoundSerializer(OddsSerializer):
    id = serializers.UUIDField()
    game = game_field()
    rules_version = serializers.IntegerField()
    mines = serializers.IntegerField()
    stake = serializers.IntegerField()
    payout_cap = serializers.IntegerField(allow_null=True)
    contest = serializers.UUIDField(allow_null=True, help_text="The contest it was started in.")
    picks = _integers("In order. A lost round's last pick is the mine.")
    can_bank = serializers.BooleanField()
    bank_credit = serializers.IntegerField(allow_null=True, help_text="Carry included.")
    credit = serializers.IntegerField(allow_null=True)
    board = _integers("The mines, ascending, once the round has ended.", allow_null=True)
    seed = RoundSeedSerializer()
    started_at = serializers.DateTimeField()
    ended_at = serializers.DateTimeField(allow_null=True)


class PlaySerializer(serializers.Serializer[Any]):
    round = RoundSerializer()
    wallet = WalletSerializer()


class Pair(serializers.Serializer[Any]):
    number = serializers.IntegerField()
    origin = serializers.ChoiceField(SeedPair.Origin.values)
    server_seed_hash = hash_field("The commitment.")
    next_server_seed_hash = hash_field("The commitment of the seed that waits in line.")
    client_seed = serializers.CharField()
    client_seed_source = serializers.ChoiceField(SeedPair.Source.values)
    created_at = serializers.DateTimeField()


class CurrentPairSerializer(Pair):
    nonce = serializers.IntegerField(help_text="The next to be used.")


class RevealedPairSerializer(Pair):
    server_seed = hash_field("Null only if the operator lost its key.", allow_null=True)
    rounds = serializers.IntegerField()
    retired_at = serializers.DateTimeField()


class RotationSerializer(serializers.Serializer[Any]):
    revealed = RevealedPairSerializer()
    current = CurrentPairSerializer()
