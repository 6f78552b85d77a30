from csp.constants import HEADER
from csp.utils import build_policy
from django.http import HttpRequest, HttpResponseBase

from mines_project.web.middleware import Handler


def content_security_middleware(get_response: Handler) -> Handler:
    """The policy has no nonce, so it is built once. django-csp builds it twice for each reply."""
    policy = build_policy()

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.headers.setdefault(HEADER, policy)
        return response

    return middleware
