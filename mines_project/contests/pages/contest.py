"""A contest's own page, its view for a projector, and its standings as CSV."""

from urllib.parse import urlsplit
from uuid import UUID

import segno
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.safestring import SafeString

from mines_project.accounts.guests import guests_allowed, sign_in_as_guest
from mines_project.contests import errors, joining, names, results, selectors
from mines_project.contests.api.documents import contest_url
from mines_project.contests.pages.base import ContestPage
from mines_project.contests.pages.forms import JoinForm, offset_in
from mines_project.contests.rules import Status
from mines_project.lib.errors import Refusal
from mines_project.lib.spreadsheet import csv_download

_PAGE_SIZE = 50
_PROJECTED_LIVE, _PROJECTED_FINAL = 30, 10
_BLANK_ROW = selectors.Standing(rank=0, entrant=0, player="", points="0", rounds_played=0)
_THIS_COMPUTER = ("localhost", "127.0.0.1", "::1")


class StandingsView(ContestPage):
    def standings_context(self, *, size: int, offset: int = 0) -> dict[str, object]:
        contest, url = self.contest, contest_url(self.contest, self.request)
        return {
            **self.contest_context(),
            "page": selectors.standings_page(contest, size=size, offset=offset),
            "page_query": f"cursor={offset}&page_size={size}",
            "podium": results.podium(contest) if contest.finished else None,
            "blank_row": _BLANK_ROW,
            "link_is_local": urlsplit(url).hostname in _THIS_COMPUTER,
        }

    def qr_code(self) -> SafeString:
        code = segno.make(contest_url(self.contest, self.request), error="m")
        # It is made of the code's squares alone, and holds none of the address as text.
        return SafeString(code.svg_inline(omitsize=True, light="#fff"))


class ContestView(StandingsView):
    def get(self, request: HttpRequest, id: UUID) -> HttpResponse:
        return self._page(JoinForm())

    def post(self, request: HttpRequest, id: UUID) -> HttpResponse:
        """Join, as a new guest if nobody is signed in, or take another nickname."""
        form, is_new = JoinForm(request.POST), self.own_entry is None
        try:
            if not form.is_valid():
                return self._page(form)
            self._join(form.cleaned_data["nickname"])
        except ValidationError as wrong:
            form.add_error(None, wrong)
            return self._page(form)
        except Refusal as refusal:
            messages.error(request, str(refusal))
            return redirect(self.contest)
        if is_new and self.contest.status(self.now) is Status.RUNNING:
            return redirect("contests:play", id)
        return redirect(self.contest)

    def _join(self, nickname: str) -> None:
        # Checked here too, so that a plain refusal makes no guest.
        if self.contest.finished:
            raise errors.ContestClosed("This contest has ended.")
        nickname = nickname and names.clean_nickname(nickname)
        user = sign_in_as_guest(self.request)
        joining.join(contest_id=self.contest.pk, wallet_id=user.pk, nickname=nickname, now=self.now)

    def _page(self, form: JoinForm) -> HttpResponse:
        user, entry, contest = self.request.user, self.own_entry, self.contest
        context = self.standings_context(size=_PAGE_SIZE, offset=offset_in(self.request.GET))
        context |= {"form": form, "may_join": user.is_authenticated or guests_allowed()}
        usual_name = str(entry) if entry else user.get_username() or "Your name"
        form.fields["nickname"].widget.attrs["placeholder"] = usual_name
        if context["is_host"] and not contest.finished:
            context["qr_code"] = self.qr_code()
        if entry and entry.removed:
            context["was_removed"] = True
        elif entry:
            rank = selectors.place_of(entry).rank
            context |= {"entry": entry, "rank": rank, "points": int(entry.exact_points)}
            if entry.rounds_played and (contest.finished or entry.rounds_played >= contest.rounds):
                url = contest_url(contest, self.request)
                context["result_text"] = results.result_text(entry, rank=rank, url=url)
        return render(self.request, "contests/contest.html", context)


class ProjectorView(StandingsView):
    def get(self, request: HttpRequest, id: UUID) -> HttpResponse:
        size = _PROJECTED_FINAL if self.contest.finished else _PROJECTED_LIVE
        context = self.standings_context(size=size) | {"qr_code": self.qr_code()}
        return render(request, "contests/projector.html", context)


class DownloadView(ContestPage):
    throttle_scope = "exports"

    def get(self, request: HttpRequest, id: UUID) -> HttpResponseBase:
        if not self.contest.finished:
            messages.info(request, "The standings can be downloaded once the contest has ended.")
            return redirect(self.contest)
        return csv_download(
            filename=f"contest-{self.contest.day or str(id)[:8]}.csv",
            header=["rank", "player", "points", "rounds_played", "points_exact"],
            rows=(
                (row.rank, row.player, row.whole_points, row.rounds_played, row.points)
                for row in selectors.all_standings(self.contest)
            ),
        )
