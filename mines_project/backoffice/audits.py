from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern
from django.utils.html import format_html

from mines_project.audit.checkpoints import checkpoint_download
from mines_project.audit.models import AuditRun, Finding
from mines_project.backoffice import actions
from mines_project.backoffice.base import RecordsPage, signed_in
from mines_project.backoffice.columns import (
    PLAYER,
    Column,
    Table,
    badge,
    link,
    name_of,
    number,
    page_url,
    round_link,
)
from mines_project.backoffice.filters import Choice, Filters, FindingFilters, Period
from mines_project.backoffice.search import Subject
from mines_project.lib.paging import Selection
from mines_project.lib.rates import check_rate
from wallets.models import LedgerEntry

_FINDINGS_SHOWN = 20
_VERDICT_STYLES = {"sound": "gain", "unsound": "loss"}


def _run_link(run_id: int) -> str:
    return link(page_url("audit_auditrun", run_id), f"Audit {run_id}")


def _place(finding: Finding) -> str | None:
    if finding.round:
        return format_html("Round {}", round_link(finding.round))
    if finding.sequence is not None:
        return f"Entry {finding.sequence:,}"
    return None if finding.pair is None else f"Seed pair {finding.pair:,}"


class FindingsPage(RecordsPage[Finding]):
    section, title = "Audit", "Findings"
    summary = "What audits found wrong. A fault is found again by each audit until it is mended."
    columns_of_one_player = (
        Column("What", lambda f: link(page_url("audit_finding", f.pk), f.what), "prose"),
        Column("Where", _place),
        Column("Expected", lambda finding: finding.expected, "prose"),
        Column("Found", lambda finding: finding.found, "prose"),
    )
    columns = (Column("Audit", lambda f: _run_link(f.run_id)), PLAYER, *columns_of_one_player)
    facts = (*columns[:2], Column("What", lambda finding: finding.what), *columns[3:])
    exported = ("run_id", "player", "round", "sequence", "pair", "what", "expected", "found")
    dated_by = "run__requested_at"
    filter_form = FindingFilters
    row_template = "backoffice/finding.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Finding]:
        return _named_findings()

    def select_all(self, newest: Selection, filters: Filters) -> Selection:
        if run_id := filters.cleaned_data["audit"]:
            newest = newest.filtered(run_id=run_id)
        return super().select_all(newest, filters)

    def select_for(self, newest: Selection, subject: Subject, period: Period) -> Selection:
        own = self.filter_by_date(newest.filtered(wallet_id=subject.wallet_id), period)
        return own.filtered_unindexed(round=subject.round_id) if subject.round_id else own

    def heading(self, row: Finding) -> str:
        return f"Finding {row.pk}"

    def describe(self, request: HttpRequest, row: Finding) -> dict[str, Any]:
        entries = LedgerEntry.objects.filter(wallet=row.wallet_id, sequence=row.sequence or 0)
        return {"entry": entries.first()}


class AuditRunsPage(RecordsPage[AuditRun]):
    section, title = "Audit", "Audits"
    summary = "Changed wallets are audited every few minutes, and everything once a day."
    columns = (
        Column("Audit", lambda run: _run_link(run.pk)),
        Column(
            "Verdict",
            lambda run: badge(run.verdict, _VERDICT_STYLES.get(run.verdict, "open")),
        ),
        Column("Scope", lambda run: run.get_scope_display()),
        Column("Requested (UTC)", lambda run: run.requested_at),
        Column("Finished (UTC)", lambda run: run.finished_at),
        number("Wallets", lambda run: run.wallets_checked),
        number("Rounds", lambda run: run.rounds_checked),
        number("Entries", lambda run: run.entries_checked),
        number("Findings", lambda run: run.findings_count),
    )
    facts = columns[1:]
    exported = (
        *("id", "scope", "verdict", "requested_at", "started_at", "finished_at"),
        *("wallets_checked", "rounds_checked", "entries_checked", "findings_count"),
        *("grants", "refills", "balances", "in_play", "house_take"),
    )
    choices = (
        Choice.of_field("verdict", AuditRun.Verdict.choices),
        Choice.of_field("scope", AuditRun.Scope.choices),
    )
    search_hint = ""
    dated_by = "requested_at"
    row_template = "backoffice/run.html"

    def describe(self, request: HttpRequest, row: AuditRun) -> dict[str, Any]:
        return {"findings": findings_of(row, _FINDINGS_SHOWN), "progress": progress_text(row)}

    def get_urls(self) -> list[URLPattern]:
        return [
            self.route("start/", self.start_view, post=True),
            self.route("checkpoint/", self.checkpoint_view),
            self.route("<int:run_id>/progress/", self.progress_view),
            *super().get_urls(),
        ]

    def start_view(self, request: HttpRequest) -> HttpResponse:
        """Auditors may: an audit reads the books and changes nothing in them."""
        self.require_viewer(request)
        actions.start_audit(by=signed_in(request))
        return redirect("admin:index")

    def checkpoint_view(self, request: HttpRequest) -> HttpResponseBase:
        self.require_viewer(request)
        check_rate(request, "exports")
        return checkpoint_download()

    def progress_view(self, request: HttpRequest, run_id: int) -> HttpResponse:
        self.require_viewer(request)
        run = get_object_or_404(AuditRun, pk=run_id)
        progress = {"percent": run.percent_done, "text": progress_text(run)}
        return JsonResponse(progress | {"finished": run.finished_at is not None})


def progress_text(run: AuditRun) -> str:
    if run.started_at is None:
        return "Waiting for a worker to take it up."
    return f"{run.wallets_checked:,} of {run.wallets_total:,} wallets checked."


def findings_of(run: AuditRun, count: int) -> Table:
    return Table.of(
        FindingsPage.columns[1:], _named_findings().filter(run=run).order_by("pk")[:count]
    )


def _named_findings() -> QuerySet[Finding]:
    return Finding.objects.annotate(player=name_of("wallet_id"))
