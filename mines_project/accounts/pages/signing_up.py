from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.views import RedirectURLMixin, redirect_to_login
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.generic import FormView

from mines_project.accounts import invitations, signup
from mines_project.accounts.guests import is_guest
from mines_project.accounts.pages.forms import SignUpForm
from mines_project.lib.addresses import client_network


class NameAndPasswordView(RedirectURLMixin, FormView[SignUpForm]):
    form_class = SignUpForm
    next_page = settings.LOGIN_REDIRECT_URL
    throttle_scope = "passwords"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(next=self.get_redirect_url(), **context)

    def form_valid(self, form: SignUpForm) -> HttpResponse:
        try:
            self.submit(**form.cleaned_data)
        except ValidationError as errors:
            form.add_error(None, errors)
            return self.form_invalid(form)
        return super().form_valid(form)

    def submit(self, **fields: str) -> None:
        raise NotImplementedError


class SignUpView(NameAndPasswordView):
    template_name = "accounts/signup.html"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if is_guest(request):
            # A guest who signs up wants a name, and not to start again with an empty history.
            return SaveAccountView.as_view()(request)
        return super().dispatch(request, *args, **kwargs)

    def submit(self, **fields: str) -> None:
        login(self.request, signup.sign_up(**fields, address=client_network(self.request)))


class SaveAccountView(NameAndPasswordView):
    template_name = "accounts/save.html"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not request.user.is_authenticated:
            return redirect_to_login(self.get_success_url())
        if not is_guest(request):
            messages.info(request, f"Your account is already saved, as {request.user}.")
            return redirect(self.get_success_url())
        return super().dispatch(request, *args, **kwargs)

    def submit(self, **fields: str) -> None:
        try:
            user = signup.save_guest(user_id=self.request.user.pk or 0, **fields)
        except signup.AlreadySaved as refusal:
            raise ValidationError(str(refusal)) from None
        self.request.user = user
        update_session_auth_hash(self.request, user)
        self.request.session.set_expiry(None)
        messages.success(self.request, f"Your account is saved. Sign in anywhere as {user}.")


class InvitationView(NameAndPasswordView):
    template_name = "accounts/invitation.html"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        invitation = invitations.find_invitation(kwargs["code"])
        # Someone who was admitted still finds their way by a link that has since been used up.
        if invitation and invitation.next_path and not invitation.revoked_at:
            self.next_page = invitation.next_path
        if request.user.is_authenticated:
            return redirect(self.get_success_url())
        try:
            if not settings.MINES_SIGNUPS_OPEN:
                invitations.require_open(invitation, now=timezone.now())
            return super().dispatch(request, *args, **kwargs)
        except invitations.InvitationRefused as refusal:
            context = {"reason": refusal}
            return render(request, "accounts/invitation_refused.html", context, status=403)

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return {**super().get_context_data(**context), "next": self.get_success_url()}

    def submit(self, **fields: str) -> None:
        address, code = client_network(self.request), self.kwargs["code"]
        login(self.request, signup.sign_up(**fields, address=address, invitation=code))
