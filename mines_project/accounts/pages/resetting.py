from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import PasswordResetConfirmView
from django.contrib.messages.views import SuccessMessageMixin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils import timezone
from django.views import View
from django.views.generic import FormView

from mines_project.accounts import reset_links
from mines_project.accounts.pages.forms import NewPasswordForm, ResetRequestForm
from mines_project.accounts.resetting import link_tokens, request_reset
from mines_project.lib.addresses import client_network

PASSWORD_SET = "Your password is changed and your API tokens are revoked. Now sign in."


class ResetRequestView(SuccessMessageMixin[ResetRequestForm], FormView[ResetRequestForm]):
    template_name = "accounts/reset_request.html"
    form_class = ResetRequestForm
    throttle_scope = "passwords"
    success_url = reverse_lazy("login")
    success_message = (
        "If an account has that address, a link is on its way. "
        "If none comes in a few minutes, ask the operator."
    )

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not settings.MINES_MAIL:
            raise PermissionDenied("This server sends no mail. Ask the operator for a link.")
        return super().post(request, *args, **kwargs)

    def form_valid(self, form: ResetRequestForm) -> HttpResponse:
        request_reset(email=form.cleaned_data["email"], address=client_network(self.request))
        return super().form_valid(form)


class ResetLinkView(SuccessMessageMixin[NewPasswordForm], PasswordResetConfirmView):
    template_name = "accounts/reset_link.html"
    form_class = NewPasswordForm
    success_url = reverse_lazy("login")
    success_message = PASSWORD_SET
    token_generator = link_tokens
    throttle_scope = "passwords"


class OneTimeResetView(View):
    """A link from an operator. Only a POST spends it, so a chat's preview does not."""

    throttle_scope = "passwords"

    def get(self, request: HttpRequest, code: str) -> HttpResponse:
        link = reset_links.find_open_link(code, now=timezone.now())
        return self._show(NewPasswordForm(link.user) if link else None)

    def post(self, request: HttpRequest, code: str) -> HttpResponse:
        if (link := reset_links.find_open_link(code, now=timezone.now())) is None:
            return self._show(None)
        form = NewPasswordForm(link.user, request.POST)
        if not form.is_valid():
            return self._show(form)
        password = form.cleaned_data["new_password"]
        if not reset_links.use_reset_link(link, password=password, now=timezone.now()):
            return self._show(None)
        messages.success(request, PASSWORD_SET)
        return redirect("login")

    def _show(self, form: NewPasswordForm | None) -> HttpResponse:
        context = {"form": form, "validlink": form is not None}
        return render(self.request, "accounts/reset_link.html", context)
