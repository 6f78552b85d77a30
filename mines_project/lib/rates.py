"""Limits on how fast a client may call. Shared through Redis, or else counted by each process."""

import logging
import time
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.views import View
from limits import RateLimitItem, RateLimitItemPerMinute, RateLimitItemPerSecond
from limits.errors import StorageError
from limits.storage import MemoryStorage, RedisStorage
from limits.strategies import FixedWindowRateLimiter
from redis.backoff import NoBackoff
from redis.retry import Retry
from rest_framework.exceptions import Throttled
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from mines_project.lib.addresses import client_network

if TYPE_CHECKING:
    from rest_framework.views import APIView

logger = logging.getLogger(__name__)

# For each signed-in player, and otherwise for each address.
RATES: dict[str, RateLimitItem] = {
    "moves": RateLimitItemPerSecond(300, 10),
    "public": RateLimitItemPerSecond(1000, 10),
    "exports": RateLimitItemPerMinute(30),
}
REDIS_TIMEOUT_SECONDS = 0.25
REDIS_REST_SECONDS = 5


class Counters:
    """After Redis fails it is left alone for a while, so that moves do not each wait on it."""

    def __init__(self, redis_url: str) -> None:
        self._local = FixedWindowRateLimiter(MemoryStorage())
        self._shared = FixedWindowRateLimiter(_redis_storage(redis_url)) if redis_url else None
        self._resting_until = 0.0

    def wait_for(self, rate: RateLimitItem, *keys: str) -> float | None:
        """Count a call. Returns the seconds to wait if it is over the limit."""
        if self._shared and time.monotonic() >= self._resting_until:
            try:
                return _hit(self._shared, rate, keys)
            except StorageError:
                self._resting_until = time.monotonic() + REDIS_REST_SECONDS
                logger.warning("Redis is unavailable, so each process counts rates by itself.")
        return _hit(self._local, rate, keys)


def check_rate(request: HttpRequest, scope: str) -> None:
    """Count a call under one of RATES. Raises Throttled."""
    if not settings.MINES_RATE_LIMITS:
        return
    user = request.user
    caller = f"user-{user.pk}" if user.is_authenticated else client_network(request)
    if (wait := counters(settings.REDIS_URL).wait_for(RATES[scope], scope, caller)) is not None:
        raise Throttled(wait)


class ScopeThrottle(BaseThrottle):
    """Applies a view's `throttle_scope`. DRF's own throttles are not atomic."""

    def allow_request(self, request: Request, view: "APIView") -> bool:
        if scope := getattr(view, "throttle_scope", None):
            check_rate(request, scope)
        return True


class ThrottledPage(View):
    throttle_scope: ClassVar[str]

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        check_rate(request, self.throttle_scope)
        return super().dispatch(request, *args, **kwargs)


@cache
def counters(redis_url: str) -> Counters:
    return Counters(redis_url)


def _hit(
    limiter: FixedWindowRateLimiter, rate: RateLimitItem, keys: tuple[str, ...]
) -> float | None:
    if limiter.hit(rate, *keys):
        return None
    return limiter.get_window_stats(rate, *keys).reset_time - time.time()


def _redis_storage(url: str) -> RedisStorage:
    return RedisStorage(
        url,
        key_prefix="mines",
        wrap_exceptions=True,
        socket_timeout=REDIS_TIMEOUT_SECONDS,
        socket_connect_timeout=REDIS_TIMEOUT_SECONDS,
        retry=Retry(NoBackoff(), 0),  # type: ignore[arg-type]
    )
