from datetime import UTC, datetime, timedelta
from typing import Any

from django.contrib import messages
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from mines_project.accounts import closing
from mines_project.accounts.expiry import is_running
from mines_project.accounts.pages.account import AccountPage, ConfirmedFormView
from mines_project.accounts.pages.forms import WindUpForm
from mines_project.lib.errors import Refusal
from rounds.games import Status
from rounds.selectors import open_round, pairs_of
from rounds.supports import terms_of

PASSWORD_HOLDS_FOR = timedelta(minutes=30)

_SESSION_KEY = "closing"


class WindUpView(ConfirmedFormView[WindUpForm]):
    template_name = "accounts/wind_up.html"
    form_class = WindUpForm

    def detour(self) -> None:
        """A guest may close an account too."""

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        round = open_round(self.wallet_id)
        if round and round.safe_picks:
            context["worth"] = terms_of(round).after(round.safe_picks).gross_if(Status.BANKED)
        state = closing.round_state(round)
        return super().get_context_data(round=round, round_state=state, **context)

    def form_valid(self, form: WindUpForm) -> HttpResponse:
        now, shown = timezone.now(), self.request.POST.get("round_state")
        try:
            head = closing.wind_up(user_id=self.wallet_id, now=now, state_shown=shown)
        except (closing.LastOperator, closing.RoundChanged) as refusal:
            form.add_error(None, str(refusal))
            return self.form_invalid(form)
        until = (now + PASSWORD_HOLDS_FOR).timestamp()
        self.request.session[_SESSION_KEY] = {"head": head, "until": until}
        return redirect("close-account")


class CloseView(AccountPage):
    def get(self, request: HttpRequest) -> HttpResponse:
        if self._confirmed_head() != self.wallet.sequence:
            return redirect("wind-up-account")
        revealed = pairs_of(self.wallet_id).exclude(retired_at=None).latest("number")
        return render(request, "accounts/close.html", {"wallet": self.wallet, "pair": revealed})

    def post(self, request: HttpRequest) -> HttpResponse:
        head = self._confirmed_head()
        if head is None:
            return self._begin_again("Nothing was closed. Give your password again first.")
        try:
            closing.close(user_id=self.wallet_id, head=head, now=timezone.now())
        except Refusal as refusal:
            return self._begin_again(str(refusal))
        logout(request)
        messages.success(request, "Your account is closed. Thank you for playing.")
        return redirect("login")

    def _confirmed_head(self) -> int | None:
        confirmed = self.request.session.get(_SESSION_KEY)
        if confirmed is None:
            return None
        until = datetime.fromtimestamp(confirmed["until"], UTC)
        return confirmed["head"] if is_running(until, PASSWORD_HOLDS_FOR, timezone.now()) else None

    def _begin_again(self, reason: str) -> HttpResponse:
        messages.warning(self.request, reason)
        return redirect("wind-up-account")
