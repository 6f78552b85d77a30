"""What every page of one contest needs."""

from datetime import datetime
from functools import cached_property
from typing import Any

from django.http import Http404, HttpRequest, HttpResponseBase
from django.utils import timezone
from django.utils.cache import add_never_cache_headers
from django.views import View

from mines_project.contests import errors, finishing, selectors
from mines_project.contests.api.documents import contest_document, contest_url
from mines_project.contests.models import Contest, Entrant


class ContestPage(View):
    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        response = super().dispatch(request, *args, **kwargs)
        # The link is the only way to a contest, so no search engine may list it.
        response["X-Robots-Tag"] = "noindex"
        # Going back to a stored page would show a stale status and clock.
        add_never_cache_headers(response)
        return response

    @cached_property
    def now(self) -> datetime:
        return timezone.now()

    @cached_property
    def contest(self) -> Contest:
        try:
            return finishing.look_up(self.kwargs["id"], self.now)
        except errors.ContestNotFound:
            raise Http404 from None

    @cached_property
    def own_entry(self) -> Entrant | None:
        user_id = self.request.user.pk
        return None if user_id is None else selectors.entrant_in(self.contest, user_id)

    def contest_context(self) -> dict[str, object]:
        contest, user_id = self.contest, self.request.user.pk
        return {
            "contest": contest,
            "contest_status": contest.status(self.now),
            "contest_url": contest_url(contest, self.request),
            "contest_state": contest_document(contest, self.request, self.now),
            "is_host": user_id is not None and contest.host_id == user_id,
        }
