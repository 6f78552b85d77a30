from django.conf import settings
from django.http import HttpRequest


def site(request: HttpRequest) -> dict[str, object]:
    return {
        "signups_open": settings.MINES_SIGNUPS_OPEN,
        "mail_configured": settings.MINES_MAIL,
    }
