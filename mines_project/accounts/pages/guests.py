from django.conf import settings
from django.contrib.auth.views import RedirectURLMixin, redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.views import View

from mines_project.accounts.guests import guests_allowed, sign_in_as_guest


class GuestView(RedirectURLMixin, View):
    next_page = settings.LOGIN_REDIRECT_URL

    def get(self, request: HttpRequest) -> HttpResponse:
        """Makes nobody, because crawlers and link previews send GETs."""
        return HttpResponseRedirect(self.get_success_url())

    def post(self, request: HttpRequest) -> HttpResponse:
        if not request.user.is_authenticated and not guests_allowed():
            return redirect_to_login(self.get_success_url())
        sign_in_as_guest(request)
        return HttpResponseRedirect(self.get_success_url())
