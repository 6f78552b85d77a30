"""A list, its export and a page for each row, none of which can change anything.

Django's own change list counts the table, pages by offset and turns its query string into
lookups on any field. This one does none of that.
"""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, TypeVar

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.signing import BadSignature
from django.db.models import Model, Q
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from mines_project.accounts.models import User
from mines_project.backoffice.columns import Column, Table, facts_of
from mines_project.backoffice.filters import Choice, Filters, Period
from mines_project.backoffice.search import Subject
from mines_project.lib.paging import WINDOW, Selection
from mines_project.lib.rates import check_rate
from mines_project.lib.spreadsheet import csv_download

M = TypeVar("M", bound=Model)

READ_ONLY = "This is a record. Nobody can add to it, change it or delete it here."


class SitePage(admin.ModelAdmin[M]):
    """It has a place in the menu, and permits nothing but viewing."""

    section: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]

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
        return redirect("admin:admin_logentry_changelist")

    @property
    def list_url(self) -> str:
        return reverse(f"admin:{self._url_name('changelist')}")

    def route(self, pattern: str, view: Callable[..., Any], *, post: bool = False) -> URLPattern:
        guarded = self.admin_site.admin_view(require_POST(view) if post else view)
        return path(pattern, guarded, name=self._url_name(view.__name__.removesuffix("_view")))

    def require_viewer(self, request: HttpRequest) -> None:
        if not self.has_view_permission(request):
            raise PermissionDenied("Only auditors and operators may see this.")

    def render(
        self, request: HttpRequest, template: str, *, status: int = 200, **context: object
    ) -> HttpResponse:
        shared = {**self.admin_site.each_context(request), "section": self, "title": self.title}
        return TemplateResponse(request, template, shared | context, status=status)

    def _url_name(self, view: str) -> str:
        return f"{self.opts.app_label}_{self.opts.model_name}_{view}"


class RecordsPage(SitePage[M]):
    columns: ClassVar[Sequence[Column]]
    facts: ClassVar[Sequence[Column]]
    exported: ClassVar[Sequence[str]]
    choices: ClassVar[Sequence[Choice]] = ()
    search_hint: ClassVar[str] = "Player, round, commitment"
    dated_by: ClassVar[str | None] = None
    filter_form: ClassVar[type[Filters]] = Filters
    list_template: ClassVar[str] = "backoffice/list.html"
    row_template: ClassVar[str] = "backoffice/row.html"
    list_per_page = 50

    def select_all(self, newest: Selection, filters: Filters) -> Selection:
        return self.filter_by_date(newest, filters.period)

    def select_for(self, newest: Selection, subject: Subject, period: Period) -> Selection:
        """The rows that concern what was searched for."""
        return self.filter_by_date(newest.filtered(pk=subject.wallet_id), period)

    def loose_match(self, text: str) -> Q | None:
        """What to look for when a search names nothing exactly."""
        return None

    def heading(self, row: M) -> str:
        return str(row)

    def describe(self, request: HttpRequest, row: M) -> dict[str, Any]:
        """More context for the row's page."""
        return {}

    def filter_by_date(self, selection: Selection, period: Period) -> Selection:
        return (
            selection.filtered_unindexed(**period.lookups(self.dated_by))
            if self.dated_by
            else selection
        )

    def get_urls(self) -> list[URLPattern]:
        return [self.route("export/", self.export_view), *super().get_urls()]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        filters = self._filters(request)
        if not filters.is_valid():
            return self.render(request, self.list_template, filters=filters, status=400)
        selection, after = self._select(request, filters), request.GET.get("after")
        try:
            place = selection.read_place(after) if after else None
        except BadSignature:
            filters.add_error(None, "This link to a later page is damaged. Filter again.")
            return self.render(request, self.list_template, filters=filters, status=400)
        page = selection.page(self.list_per_page, after=place)
        return self.render(
            request,
            self.list_template,
            filters=filters,
            table=Table.of(self.columns, page.rows),
            next_place=page.next and selection.write_place(page.next),
            window=WINDOW if page.window_ran_out else None,
        )

    def export_view(self, request: HttpRequest) -> HttpResponseBase:
        filters = self._filters(request)
        if not filters.is_valid():
            return self.render(request, self.list_template, filters=filters, status=400)
        check_rate(request, "exports")
        rows = self._select(request, filters).everything()
        return csv_download(
            filename=f"mines-{self.title.lower().replace(' ', '-')}-{timezone.now():%F}.csv",
            header=self.exported,
            rows=([getattr(row, name) for name in self.exported] for row in rows),
        )

    def change_view(
        self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        self.require_viewer(request)
        if request.method not in ("GET", "HEAD"):
            raise PermissionDenied(READ_ONLY)
        if (row := self.find(request, object_id)) is None:
            return self.not_found(request, object_id)
        context: dict[str, Any] = {
            "title": self.heading(row),
            "row": row,
            "facts": facts_of(self.facts, row),
        }
        return self.render(request, self.row_template, **context | self.describe(request, row))

    def find(self, request: HttpRequest, object_id: str) -> M | None:
        try:
            return self.get_queryset(request).get(pk=self.opts.pk.to_python(object_id))
        except (self.model.DoesNotExist, ValidationError, OverflowError):  # type: ignore[attr-defined]
            return None

    def not_found(self, request: HttpRequest, object_id: str) -> HttpResponse:
        messages.error(request, f"There is no {self.opts.verbose_name} “{object_id[:60]}”.")
        return self.render(request, "backoffice/base.html", title="Not found", status=404)

    def _filters(self, request: HttpRequest) -> Filters:
        self.require_viewer(request)
        return self.filter_form(
            request.GET,
            search_hint=self.search_hint,
            choices=self.choices,
            dated=self.dated_by is not None,
        )

    def _select(self, request: HttpRequest, filters: Filters) -> Selection:
        newest = Selection(self.get_queryset(request))
        if subject := filters.subject():
            selection = self.select_for(newest, subject, filters.period)
        elif not filters.text:
            selection = self.select_all(newest, filters)
        elif loosely := self.loose_match(filters.text):
            selection = self.select_all(newest, filters).filtered_unindexed(loosely)
        else:
            return Selection(newest.rows.none())
        return selection.filtered_unindexed(*filters.conditions())


def signed_in(request: HttpRequest) -> User:
    assert isinstance(request.user, User)
    return request.user


def require_operator(request: HttpRequest) -> User:
    if not signed_in(request).is_superuser:
        raise PermissionDenied("Only an operator may do this. An auditor changes nothing.")
    return signed_in(request)
