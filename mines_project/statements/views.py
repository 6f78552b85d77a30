from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, StreamingHttpResponse
from django.urls import reverse
from django.views import View

from mines_project.statements.export import statement_download
from mines_project.statements.offline import offline_checker
from wallets.pages.base import PlayerPage


class DownloadView(PlayerPage):
    """What pages link to, since the API would answer an expired login in JSON."""

    throttle_scope = "exports"

    def get(self, request: HttpRequest) -> StreamingHttpResponse:
        return statement_download(self.wallet_id)

    def handle_no_permission(self) -> HttpResponseRedirect:
        # Going on to the file itself would leave the sign-in form on the screen.
        return redirect_to_login(f"{reverse('fairness')}#statement")


class OfflineCheckerView(View):
    def get(self, request: HttpRequest) -> HttpResponse:
        content, policy = offline_checker()
        headers = {
            "Content-Security-Policy": f"{policy}; frame-ancestors 'none'",
            # A proxy that rewrote it would break its hashes.
            "Cache-Control": "no-cache, no-transform",
        }
        return HttpResponse(content, headers=headers)
