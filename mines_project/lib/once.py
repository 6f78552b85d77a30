"""Makes a form act once, however it is double-clicked, resent or revisited with Back.

A form opts in with `{% once_field %}`. Its view has acted if it redirects, or if it passes its
page through `acted`. The same form sent again then gets the first reply, and no view runs.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from time import monotonic, sleep
from typing import Any

import msgspec
from django.conf import settings
from django.contrib import messages
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.utils import timezone
from django.utils.crypto import salted_hmac

from mines_project.lib import encryption
from mines_project.lib.models import SentForm

FIELD = "once"
# A reply may sign a browser in or show a token, so it is given again only for a short while.
REPLAYED_FOR = timedelta(minutes=5)
REMEMBERED_FOR = timedelta(days=7)
WAIT_SECONDS = 4


def acted(response: HttpResponse, *, then: str) -> HttpResponse:
    """Mark a page as the result of an action. A form resent much later is led to `then`."""
    response["Content-Location"] = then
    return response


def forget_sent_forms(*, now: datetime) -> None:
    SentForm.objects.exclude(sent_at__range=(now - REMEMBERED_FOR, now + REMEMBERED_FOR)).delete()


class ActOnceMiddleware:
    """It stands above the session's middleware, so that the reply it keeps has every cookie."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response = self.get_response(request)
        if submission := getattr(request, "first_submission", None):
            submission.finish(response)
        return response

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        if request.content_type != "application/x-www-form-urlencoded" or FIELD not in request.POST:
            return None
        submission = _Submission(request)
        deadline = monotonic() + WAIT_SECONDS
        while monotonic() < deadline:
            earlier = SentForm.objects.filter(pk=submission.id).first()
            if earlier is None and submission.claim():
                vars(request)["first_submission"] = submission
                return None
            if earlier and earlier.sealed_reply:
                return submission.repeat(earlier.sealed_reply, sent_at=earlier.sent_at)
            sleep(0.05)
        messages.warning(
            request,
            "That form was already sent and has had no answer yet. "
            "See whether it worked before you fill it in again.",
        )
        return HttpResponseRedirect("/")


@dataclass
class _Reply:
    location: str
    content: bytes  # Empty for a redirect.
    cookies: list[str]
    browsers: list[list[str]]


class _Submission:
    """Its id and key come from the form's content, so the database alone cannot read a reply."""

    def __init__(self, request: HttpRequest) -> None:
        self.request = request
        form = request.get_full_path().encode() + b"\n" + request.body
        digest = salted_hmac(__name__, form, algorithm="sha512").digest()
        self.id, self._key = digest[:32].hex(), digest[32:]

    def claim(self) -> bool:
        try:
            with transaction.atomic():
                SentForm.objects.create(id=self.id, sent_at=timezone.now())
        except IntegrityError:
            return False
        return True

    def finish(self, response: HttpResponseBase) -> None:
        claimed = SentForm.objects.filter(pk=self.id)
        location = response.get("Location") or response.get("Content-Location")
        if not location or not isinstance(response, HttpResponse):
            claimed.delete()
            return
        given = {name: cookie.value for name, cookie in response.cookies.items()}
        reply = _Reply(
            location=location,
            content=response.content,
            cookies=[cookie.OutputString() for cookie in response.cookies.values()],
            # As it was when it sent the form, and as it is if the reply reached it.
            browsers=[_browser(self.request.COOKIES), _browser(self.request.COOKIES | given)],
        )
        claimed.update(sealed_reply=encryption.seal(self._key, msgspec.msgpack.encode(reply)))

    def repeat(self, sealed: bytes | memoryview, *, sent_at: datetime) -> HttpResponse:
        reply = msgspec.msgpack.decode(encryption.unseal(self._key, sealed), type=_Reply)
        # This runs before the CSRF check, so no other browser may be handed the cookies.
        is_sender = _browser(self.request.COOKIES) in reply.browsers
        if not is_sender or abs(timezone.now() - sent_at) > REPLAYED_FOR:
            messages.info(self.request, "That form was already sent, so it was not sent again.")
            return HttpResponseRedirect(reply.location)
        response = (
            HttpResponse(reply.content) if reply.content else HttpResponseRedirect(reply.location)
        )
        for cookie in reply.cookies:
            response.cookies.load(cookie)
        return response


def _browser(cookies: dict[str, str]) -> list[str]:
    names = settings.CSRF_COOKIE_NAME, settings.SESSION_COOKIE_NAME
    return [cookies.get(name, "") for name in names]
