"""A list, its export and a page for each row, none of which can change anything.

Django's own change list counts the table, pages by offset and turns its query string into
lookups on any field. This one does none of that.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, ClassVar, TypeVar
from urllib.parse import urlencode

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.signing import BadSignature
from django.db.models import Model, Q
from django.db.models.lookups import Contains
from django.http import HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from mines_project.accounts.models import User
from mines_project.accounts.names import fold_name
from mines_project.backoffice.columns import Column, Table, facts_of, name_of
from mines_project.backoffice.filters import Choice, Filters, Period
from mines_project.backoffice.moments import in_site_zone
from mines_project.backoffice.search import MOST_NAMES, Search, Subject
from mines_project.lib.damage import DAMAGE, despite_damage
from mines_project.lib.paging import WINDOW, Selection
from mines_project.lib.rates import throttle_scope
from mines_project.lib.spreadsheet import csv_download
from mines_project.stafflog.models import Kind
from mines_project.stafflog.recording import record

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


class RecordsPage(SitePage[M]):
    columns: ClassVar[Sequence[Column]]
    facts: ClassVar[Sequence[Column]]
    exported: ClassVar[Sequence[str]]
    computed: ClassVar[Mapping[str, Callable[[Any], object]]] = {}  # More columns of the export.
    player_field: ClassVar[str | None] = None  # For finding rows by a part of a name.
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
        """What to look for when a search names no one player, round or pair."""
        if self.player_field is None:
            return None
        return Q(Contains(name_of(self.player_field, "folded_name"), fold_name(text)))

    def select(self, request: HttpRequest, filters: Filters, search: Search) -> Selection:
        newest = Selection(despite_damage(self.get_queryset(request)))
        matching = self.select_matching(newest, filters, search)
        return matching.filtered_unindexed(*filters.conditions())

    def select_matching(self, newest: Selection, filters: Filters, search: Search) -> Selection:
        if search.subject:
            return self.select_for(newest, search.subject, filters.period)
        if not filters.text:
            return self.select_all(newest, filters)
        if loosely := self.loose_match(filters.text):
            return self.select_all(newest, filters).filtered_unindexed(loosely)
        return Selection(newest.rows.none())

    def filters_from(self, query: QueryDict) -> Filters:
        dated = self.dated_by is not None
        return self.filter_form(
            query, search_hint=self.search_hint, choices=self.choices, dated=dated
        )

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
        return [self.route("export/", self.export_view, scope="exports"), *super().get_urls()]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        filters = self._filters(request)
        if not filters.is_valid():
            return self.render(request, self.list_template, filters=filters, status=400)
        search = filters.search()
        selection, after = self.select(request, filters, search), request.GET.get("after")
        try:
            place = selection.read_place(after) if after else None
        except BadSignature:
            filters.add_error(None, "This link to a later page is damaged. Filter again.")
            return self.render(request, self.list_template, filters=filters, status=400)
        page = selection.page(self.list_per_page, after=place)
        table = Table.of(self.columns, page.rows)
        if request.GET:
            kept = urlencode({_KEPT_FILTERS: request.GET.urlencode()})
            table = table.with_query(f"?{kept}", under=self.list_url)
        return self.render(
            request,
            self.list_template,
            filters=filters,
            search=search,
            most_names=MOST_NAMES,
            table=table,
            next_place=page.next and selection.write_place(page.next),
            window=WINDOW if page.window_ran_out else None,
        )

    def export_view(self, request: HttpRequest) -> HttpResponseBase:
        def cells(rows: Iterable[M]) -> Iterator[list[object]]:
            for row in rows:
                stored = [getattr(row, name) for name in self.exported]
                yield stored + [_computed(compute, row) for compute in self.computed.values()]

        return self.export(request, self.title, [*self.exported, *self.computed], cells)

    def export(
        self,
        request: HttpRequest,
        name: str,
        header: Sequence[str],
        cells: Callable[[Iterable[M]], Iterable[Sequence[object]]],
    ) -> HttpResponseBase:
        filters = self._filters(request)
        if not filters.is_valid():
            return self.render(request, self.list_template, filters=filters, status=400)
        search = filters.search()
        _log_export(request, name, filters, search)
        today = in_site_zone(timezone.now())
        return csv_download(
            filename=f"mines-{name.lower().replace(' ', '-')}-{today:%F}.csv",
            header=header,
            rows=cells(self.select(request, filters, search).everything()),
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

    def _filters(self, request: HttpRequest) -> Filters:
        self.require_viewer(request)
        return self.filters_from(request.GET)


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def kept_filters(request: HttpRequest) -> str:
    """The query string to add to an address on the way from a row back to it."""
    kept = request.GET.get(_KEPT_FILTERS)
    return f"?{urlencode({_KEPT_FILTERS: kept})}" if kept else ""


def _log_export(request: HttpRequest, name: str, filters: Filters, search: Search) -> None:
    """Without the search's text, which may be a name that must not outlive its account."""
    used = [f"{key} {value}" for key, value in filters.cleaned_data.items() if value and key != "q"]
    used += ["a search"] if filters.text else []
    record(
        Kind.EXPORT,
        f"Exported as CSV, filtered by {', '.join(used)}" if used else "Exported as CSV",
        by=signed_in(request),
        account=User(pk=search.subject.wallet_id) if search.subject else None,
        subject=name,
    )


def _computed(compute: Callable[[Any], object], row: object) -> object:
    try:
        value = compute(row)
        return float(value) if isinstance(value, Fraction) else value
    except DAMAGE:
        return None


def signed_in(request: HttpRequest) -> User:
    assert isinstance(request.user, User)
    return request.user


def require_operator(request: HttpRequest) -> User:
    if not signed_in(request).is_superuser:
        raise PermissionDenied("Only an operator may do this. An auditor changes nothing.")
    return signed_in(request)
