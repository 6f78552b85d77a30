"""What every page of the admin starts from."""

from collections.abc import Callable
from typing import Any, ClassVar, TypeVar
from urllib.parse import urlencode

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Model
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.views.decorators.http import require_POST

from mines_project.accounts.models import User
from mines_project.lib.damage import despite_damage
from mines_project.lib.rates import throttle_scope

M = TypeVar("M", bound=Model)

READ_ONLY = "This is a record. Nobody can add to it, change it or delete it here."

# A row's address carries the query string of the list that led to it, as in Django's own admin.
_KEPT_FILTERS = "_changelist_filters"


class SitePage(admin.ModelAdmin[M]):
    """It has a place in the menu, and permits nothing but viewing."""

    section: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    address: ClassVar[str] = ""  # Under /admin/, where that is not `app/model/`.

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return False

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        raise PermissionDenied(READ_ONLY)

    def delete_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        raise PermissionDenied(READ_ONLY)

    def history_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return redirect("admin:stafflog_staffact_changelist")

    @property
    def list_url(self) -> str:
        return reverse(f"admin:{self._url_name('changelist')}")

    def route(
        self, pattern: str, view: Callable[..., Any], *, post: bool = False, scope: str = ""
    ) -> URLPattern:
        """`scope` names a rate limit other than the usual one."""
        guarded = self.admin_site.admin_view(require_POST(view) if post else view)
        if scope:
            guarded = throttle_scope(scope)(guarded)
        return path(pattern, guarded, name=self._url_name(view.__name__.removesuffix("_view")))

    def require_viewer(self, request: HttpRequest) -> None:
        if not self.has_view_permission(request):
            raise PermissionDenied("Only auditors and operators may see this.")

    def render(
        self, request: HttpRequest, template: str, *, status: int = 200, **context: object
    ) -> TemplateResponse:
        filters = QueryDict(request.GET.get(_KEPT_FILTERS, "")).urlencode()
        shared = self.admin_site.each_context(request) | {
            "section": self,
            "title": self.title,
            "back_url": f"{self.list_url}?{filters}" if filters else self.list_url,
            "kept_filters": kept_filters(request),
        }
        return TemplateResponse(request, template, shared | context, status=status)

    def find(self, request: HttpRequest, object_id: str) -> M | None:
        try:
            return despite_damage(self.get_queryset(request)).get(
                pk=self.opts.pk.to_python(object_id)
            )
        except (self.model.DoesNotExist, ValidationError, OverflowError):  # type: ignore[attr-defined]
            return None

    def not_found(self, request: HttpRequest, object_id: str) -> HttpResponse:
        messages.error(request, f"There is no {self.opts.verbose_name} “{object_id[:60]}”.")
        return self.render(request, "backoffice/base.html", title="Not found", status=404)

    def _url_name(self, view: str) -> str:
        return f"{self.opts.app_label}_{self.opts.model_name}_{view}"


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def row_query(list_query: str) -> str:
    """The query string for a row's address, which leads back to the list as it was filtered."""
    return f"?{urlencode({_KEPT_FILTERS: list_query})}" if list_query else ""


def kept_filters(request: HttpRequest) -> str:
    """The query string to add to an address on the way from a row back to it."""
    return row_query(request.GET.get(_KEPT_FILTERS, ""))


def signed_in(request: HttpRequest) -> User:
    assert isinstance(request.user, User)
    return request.user


def require_operator(request: HttpRequest) -> User:
    if not signed_in(request).is_superuser:
        raise PermissionDenied("Only an operator may do this. An auditor changes nothing.")
    return signed_in(request)
