"""Django's WSGI handler, as the web workers use it."""

from io import BytesIO
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from django.conf import settings
from django.core import signals
from django.core.handlers.wsgi import WSGIHandler, WSGIRequest
from django.http import HttpRequest, HttpResponseBase
from django.urls import ResolverMatch

MATCH = "mines.resolver_match"


class Handler(WSGIHandler):
    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Any:
        """For other servers than `mines serve`."""
        if "HTTP_TRANSFER_ENCODING" in environ:
            # Django takes a body with no length for an empty one.
            body = environ["wsgi.input"].read(settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1)
            environ["wsgi.input"], environ["CONTENT_LENGTH"] = BytesIO(body), str(len(body))
        return super().__call__(environ, start_response)

    def respond(self, environ: WSGIEnvironment) -> HttpResponseBase:
        signals.request_started.send(sender=type(self), environ=environ)
        return self.get_response(WSGIRequest(environ))

    def resolve_request(self, request: HttpRequest) -> ResolverMatch:
        """`server.application` has found the view already, to choose the request's pool."""
        request.resolver_match = request.META.get(MATCH) or super().resolve_request(request)
        return request.resolver_match
