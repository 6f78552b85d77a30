from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponseRedirect, StreamingHttpResponse
from django.urls import reverse

from mines_project.statements.export import statement_download
from wallets.pages.base import PlayerPage


class DownloadView(PlayerPage):
    """What pages link to, since the API would answer an expired login in JSON."""

    throttle_scope = "exports"

    def get(self, request: HttpRequest) -> StreamingHttpResponse:
        return statement_download(self.wallet_id)

    def handle_no_permission(self) -> HttpResponseRedirect:
        # Going on to the file itself would leave the sign-in form on the screen.
        return redirect_to_login(f"{reverse('fairness')}#statement")
