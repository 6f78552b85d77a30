"""What a login needs, beyond a role, before it may use the admin."""

from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any, TypeVar, cast

from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone

from mines_project.accounts.models import User
from mines_project.accounts.second_factor import must_enrol

IDLE_HOURS = 2

_LAST_SEEN = "admin_last_seen"
_NOTED_EVERY = timedelta(minutes=1)

ViewT = TypeVar("ViewT", bound=Callable[..., HttpResponseBase])


def guard_staff_login(view: ViewT) -> ViewT:
    """Wraps a view of the admin, inside the check that its caller is staff."""

    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        # After signing in, the browser comes back with a GET.
        back = request.get_full_path() if request.method == "GET" else "/admin/"
        if not keep_alive(request):
            logout(request)
            messages.info(request, f"The admin was idle for {IDLE_HOURS} hours. Sign in again.")
            return redirect_to_login(back, "admin:login")
        if must_enrol(cast(User, request.user)):
            messages.warning(request, "This server requires a second factor of its staff.")
            return redirect_to_login(back, "second-factor")
        return view(request, *args, **kwargs)

    return cast(ViewT, guarded)


def keep_alive(request: HttpRequest) -> bool:
    """Note a use of the admin, or return False if the login has been idle for too long."""
    last_seen = request.session.get(_LAST_SEEN)
    if last_seen is None:
        # The login is older than its role, or than this rule.
        note_activity(request)
        return True
    # A time in the future was noted by a wrong clock.
    idle = timedelta(seconds=abs(timezone.now().timestamp() - last_seen))
    if idle > timedelta(hours=IDLE_HOURS):
        return False
    if idle > _NOTED_EVERY:
        note_activity(request)
    return True


def note_activity(request: HttpRequest) -> None:
    request.session[_LAST_SEEN] = timezone.now().timestamp()
