"""The ways into a contest that need no link: your own, today's, and those of past days."""

from datetime import datetime
from typing import NamedTuple

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.decorators import method_decorator
from django.views import View
from django.views.decorators.cache import never_cache

from mines_project.accounts.models import User
from mines_project.contests import daily, finishing, hosting, results, selectors
from mines_project.contests.models import Contest
from mines_project.contests.pages.forms import offset_in

_PAGE_SIZE = 20
_RECENT_DAYS = 3


class ContestsPage(NamedTuple):
    contests: list[Contest]
    previous: int | None
    next: int | None


class IndexView(View):
    def get(self, request: HttpRequest) -> HttpResponse:
        now, user = timezone.now(), request.user
        today = daily.todays_contest(now)
        recent = _page(selectors.days_before(today), now, size=_RECENT_DAYS).contests
        context: dict[str, object] = {
            "today": today,
            "entrants_today": selectors.ranked_entrants(today),
            "days": [(day, results.podium(day)[:1]) for day in recent],
            "may_host": hosting.anyone_may_host() or user.is_staff,
        }
        if isinstance(user, User):
            own = selectors.contests_of(user.pk).order_by("-created_at", "pk")
            page = _page(own, now, offset=offset_in(request.GET))
            context |= {"page": page, "own": [(each, each.status(now)) for each in page.contests]}
        return render(request, "contests/index.html", context)


@method_decorator(never_cache, name="dispatch")
class DailyView(View):
    def get(self, request: HttpRequest) -> HttpResponse:
        return redirect(daily.todays_contest(timezone.now()))


class PastDaysView(View):
    def get(self, request: HttpRequest) -> HttpResponse:
        now = timezone.now()
        days = selectors.days_before(daily.todays_contest(now))
        page = _page(days, now, offset=offset_in(request.GET))
        context = {"page": page, "days": [(day, results.podium(day)[:1]) for day in page.contests]}
        return render(request, "contests/past_days.html", context)


def _page(
    contests: QuerySet[Contest], now: datetime, *, offset: int = 0, size: int = _PAGE_SIZE
) -> ContestsPage:
    found = list(contests[offset : offset + size + 1])
    return ContestsPage(
        [finishing.up_to_date(contest, now) for contest in found[:size]],
        previous=max(0, offset - size) if offset else None,
        next=offset + size if len(found) > size else None,
    )
