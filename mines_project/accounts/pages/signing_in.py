from datetime import UTC, datetime, timedelta
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import views
from django.contrib.auth.forms import AuthenticationForm
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import redirect
from django.utils import timezone
from django.views.generic import FormView

from mines_project.accounts.credentials import WRONG_CODE, CodeRequired, check_code
from mines_project.accounts.expiry import is_running
from mines_project.accounts.guests import is_guest
from mines_project.accounts.logins import start_login
from mines_project.accounts.models import User
from mines_project.accounts.pages.forms import CodeForm, SignInForm, StaffSignInForm

CODE_AWAITED_FOR = timedelta(minutes=10)

_AWAITING_CODE = "awaiting_code"


class SignInView(views.LoginView):
    template_name = "accounts/login.html"
    form_class: type[SignInForm] = SignInForm
    throttle_scope = "passwords"

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().post(request, *args, **kwargs)
        except CodeRequired as required:
            request.session.cycle_key()
            request.session[_AWAITING_CODE] = {
                "user": required.user.pk,
                "replacing": request.user.pk,
                "password": required.user.get_session_auth_hash(),
                "until": (timezone.now() + CODE_AWAITED_FOR).timestamp(),
                "next": self.get_success_url(),
            }
            return redirect("login-code")

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        start_login(self.request, form.get_user())
        return HttpResponseRedirect(self.get_success_url())


class StaffSignInView(SignInView):
    """The admin gives it a template."""

    form_class = StaffSignInForm
    next_page = "admin:index"


class CodeView(FormView[CodeForm]):
    """The second step. Until it is passed, the session names nobody as signed in."""

    template_name = "accounts/login_code.html"
    form_class = CodeForm
    throttle_scope = "passwords"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        awaited = request.session.get(_AWAITING_CODE)
        if awaited is None and request.user.is_authenticated:
            return redirect(settings.LOGIN_REDIRECT_URL)
        if awaited is None or (user := _user_awaiting_code(request, awaited)) is None:
            messages.warning(request, "That sign-in has lapsed. Give your password again.")
            return redirect("login")
        self.user, self.success_url = user, awaited["next"]
        return super().dispatch(request, *args, **kwargs)

    def form_valid(self, form: CodeForm) -> HttpResponse:
        if not check_code(self.request, self.user, form.cleaned_data["code"]):
            form.add_error("code", WRONG_CODE)
            return self.form_invalid(form)
        del self.request.session[_AWAITING_CODE]
        start_login(self.request, self.user)
        return super().form_valid(form)


class SignOutView(views.LogoutView):
    """A GET only asks, so that no other site can sign a player out with a link."""

    template_name = "accounts/logout.html"
    http_method_names = ["get", "head", "post"]

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if is_guest(request) and "leave_guest" not in request.POST:
            return redirect("logout")
        return super().post(request, *args, **kwargs)


def _user_awaiting_code(request: HttpRequest, awaited: dict[str, Any]) -> User | None:
    # A guest made since the password was given would be lost without a warning.
    if awaited["replacing"] != request.user.pk:
        return None
    user = User.objects.filter(pk=awaited["user"], is_active=True).first()
    is_fresh = is_running(
        datetime.fromtimestamp(awaited["until"], UTC), CODE_AWAITED_FOR, timezone.now()
    )
    if user is None or not is_fresh or user.get_session_auth_hash() != awaited["password"]:
        return None
    return user
