"""URLs that people copy, scan or send elsewhere."""

from django.conf import settings
from django.http import HttpRequest


def absolute_url(request: HttpRequest, path: str) -> str:
    public_url: str = settings.MINES_PUBLIC_URL
    return public_url + path if public_url else request.build_absolute_uri(path)
