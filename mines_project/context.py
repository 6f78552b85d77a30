from django.conf import settings
from django.http import HttpRequest

from mines_project.accounts.guests import guests_allowed


def site(request: HttpRequest) -> dict[str, object]:
    return {
        "signups_open": settings.MINES_SIGNUPS_OPEN,
        "guests_allowed": guests_allowed(),
        "mail_configured": settings.MINES_MAIL,
    }
