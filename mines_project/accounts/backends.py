from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.http import HttpRequest
from django.views.decorators.debug import sensitive_variables

from mines_project.accounts import attempts
from mines_project.accounts.models import User, fold_name
from mines_project.lib.addresses import client_network


class LimitedBackend(ModelBackend):
    """The sign-in form, the admin and the API all check passwords here, under one limit."""

    @sensitive_variables()
    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **kwargs: Any,
    ) -> User | None:
        if request is None or username is None:
            return super().authenticate(request, username, password, **kwargs)
        name, address = fold_name(username), client_network(request)
        counters = [
            attempts.FAILURES_BY_NAME_AND_ADDRESS.of(name, address),
            attempts.FAILURES_BY_NAME.of(name),
            attempts.FAILURES_BY_ADDRESS.of(address),
        ]
        attempts.charge(counters)
        user = super().authenticate(request, username, password, **kwargs)
        if user is not None:
            attempts.refund(counters)
        return user
