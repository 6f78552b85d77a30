"""Adds the problem documents that each route can answer with to its OpenAPI operation."""

from http import HTTPStatus
from typing import Any

from drf_spectacular.openapi import AutoSchema
from rest_framework import serializers

from mines_project.web.api.problems import MEDIA_TYPE


class ProblemSerializer(serializers.Serializer[Any]):
    type = serializers.CharField()
    title = serializers.CharField()
    status = serializers.IntegerField()
    code = serializers.CharField(help_text="Stable. Programs should act on this.")
    detail = serializers.CharField(help_text="What to do, for people.")
    round = serializers.UUIDField(required=False, help_text="With `round_active`: the open one.")

    def get_fields(self) -> dict[str, "serializers.Field[Any, Any, Any, Any]"]:
        # A class attribute of this name would hide the serializer's own.
        messages = serializers.ListField(child=serializers.CharField())
        errors = serializers.DictField(child=messages, required=False, help_text="By field.")
        return {**super().get_fields(), "errors": errors}


class ProblemSchema(AutoSchema):
    def get_operation(self, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        operation = super().get_operation(*args, **kwargs)
        if operation is not None:
            problem = self.resolve_serializer(ProblemSerializer(), "response").ref
            for status in self._problem_statuses():
                operation["responses"][str(status)] = {
                    "description": HTTPStatus(status).phrase,
                    "content": {MEDIA_TYPE: {"schema": problem}},
                }
        return operation

    def _problem_statuses(self) -> list[int]:
        statuses = {400, 406, 413, 429, 503, *getattr(self.view, "problem_statuses", ())}
        if self.view.permission_classes:
            statuses |= {401, 403}
        if "{" in self.path:
            statuses |= {404}
        if self.method == "POST":
            statuses |= {409, 415} if self.view.permission_classes else {415}
        return sorted(statuses)
