"""/healthz, /readyz and /metrics, which answer under any host name and scheme."""

import logging

from django.core.exceptions import ImproperlyConfigured
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse

from mines_project.statements.server_keys import require_matching_keys
from mines_project.web.metrics import metrics
from mines_project.web.middleware import Handler

logger = logging.getLogger(__name__)


def alive(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"status": "ok"})


def ready(request: HttpRequest) -> HttpResponse:
    """Playing needs the database and the keys that match it, and never Redis."""
    try:
        require_matching_keys()
    except (DatabaseError, ImproperlyConfigured) as error:
        logger.error("Not ready: %s", str(error).partition("\n")[0])
        return JsonResponse({"status": "unavailable"}, status=503, headers={"Retry-After": "1"})
    return JsonResponse({"status": "ok"})


_PROBES = {"/healthz": alive, "/readyz": ready, "/metrics": metrics}


def probe_middleware(get_response: Handler) -> Handler:
    return lambda request: _PROBES.get(request.path_info, get_response)(request)
