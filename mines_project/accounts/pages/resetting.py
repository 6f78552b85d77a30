from typing import Any

from django.conf import settings
from django.contrib.auth.views import PasswordResetConfirmView
from django.contrib.messages.views import SuccessMessageMixin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.urls import reverse_lazy
from django.views.generic import FormView

from mines_project.accounts.pages.forms import NewPasswordForm, ResetRequestForm
from mines_project.accounts.resetting import request_reset
from mines_project.lib.addresses import client_network


class ResetRequestView(SuccessMessageMixin[ResetRequestForm], FormView[ResetRequestForm]):
    template_name = "accounts/reset_request.html"
    form_class = ResetRequestForm
    success_url = reverse_lazy("login")
    success_message = (
        "If an account has that address, a link is on its way. "
        "If none comes in a few minutes, ask the operator."
    )

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not settings.MINES_MAIL:
            raise PermissionDenied("This server sends no mail. Ask the operator for a password.")
        return super().post(request, *args, **kwargs)

    def form_valid(self, form: ResetRequestForm) -> HttpResponse:
        request_reset(email=form.cleaned_data["email"], address=client_network(self.request))
        return super().form_valid(form)


class ResetLinkView(SuccessMessageMixin[NewPasswordForm], PasswordResetConfirmView):
    template_name = "accounts/reset_link.html"
    form_class = NewPasswordForm
    success_url = reverse_lazy("login")
    success_message = "Your password is changed and your API tokens are revoked. Now sign in."
