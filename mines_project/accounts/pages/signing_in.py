from typing import Any

from django.conf import settings
from django.contrib.auth import login, views
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.views.generic import FormView

from mines_project.accounts.pages.forms import SignInForm, SignUpForm
from mines_project.accounts.signup import sign_up
from mines_project.lib.addresses import client_network


class SignUpView(views.RedirectURLMixin, FormView[SignUpForm]):
    template_name = "accounts/signup.html"
    form_class = SignUpForm
    next_page = settings.LOGIN_REDIRECT_URL

    def get_form(self, form_class: type[SignUpForm] | None = None) -> SignUpForm:
        form = super().get_form(form_class)
        if not settings.MINES_MAIL:
            del form.fields["email"]
        return form

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(next=self.get_redirect_url(), **context)

    def form_valid(self, form: SignUpForm) -> HttpResponse:
        try:
            user = sign_up(**form.cleaned_data, address=client_network(self.request))
        except ValidationError as errors:
            form.add_error(None, errors)
            return self.form_invalid(form)
        login(self.request, user)
        return super().form_valid(form)


class SignInView(views.LoginView):
    template_name = "accounts/login.html"
    form_class = SignInForm


class SignOutView(views.LogoutView):
    """A GET only asks, so that no other site can sign a player out with a link."""

    template_name = "accounts/logout.html"
    http_method_names = ["get", "head", "post"]
