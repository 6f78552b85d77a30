"""The figures of the Statistics page."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from mines_project.lib.api.fields import exact_field
from mines_project.lib.api.inputs import read
from rounds.api.inputs import game_field
from rounds.results import results_of
from wallets.api.views import wallet_id_of
from wallets.models import Wallet


class StatisticsQuerySerializer(serializers.Serializer[Any]):
    game = game_field(required=False)


class StatisticsSerializer(serializers.Serializer[Any]):
    rounds = serializers.IntegerField(help_text="Finished ones. Voided rounds do not count.")
    wins = serializers.IntegerField(help_text="Rounds whose gross was above their stake.")
    staked = serializers.IntegerField()
    credited = serializers.IntegerField()
    net = serializers.RegexField(
        r"^-?\d+(/\d+)?$",
        allow_null=True,
        help_text="Gross less stakes, exactly. Null for one game, as the games share one carry.",
    )
    best_multiplier = exact_field("The best that was paid, rounded down to hundredths.")
    actual_return = serializers.FloatField(allow_null=True, help_text="A share of `staked`.")
    expected_return = serializers.FloatField(allow_null=True, help_text="Of your own picks.")
    luck = serializers.FloatField(help_text="Coins above or below what your picks should return.")
    luck_margin = serializers.FloatField(help_text="Ordinary luck (95%) lies within ± this.")
    luck_doubt = serializers.CharField(
        allow_null=True, help_text="Why the margin is a poor guide to these rounds, if it is."
    )


@extend_schema(tags=["rounds"])
class StatisticsView(APIView):
    @extend_schema(
        operation_id="get_statistics",
        summary="Your results, over all games or one",
        parameters=[StatisticsQuerySerializer],
        responses=StatisticsSerializer,
    )
    def get(self, request: Request) -> Response:
        game = read(StatisticsQuerySerializer, request.query_params).get("game")
        results = results_of(Wallet.objects.get(pk=wallet_id_of(request)), game=game)
        return Response(
            {
                "rounds": results.rounds,
                "wins": results.wins,
                "staked": results.staked,
                "credited": results.credited,
                "net": None if game else str(results.net),
                "best_multiplier": str(results.best_multiplier),
                "actual_return": float(results.actual_return) if results.staked else None,
                "expected_return": float(results.expected_return) if results.staked else None,
                "luck": float(results.luck),
                "luck_margin": results.margin,
                "luck_doubt": results.doubt,
            }
        )
