"""Checkpoints and reports, for the admin and the audit API. Each download is logged."""

from django.http import StreamingHttpResponse

from mines_project.accounts.models import User
from mines_project.audit.checkpoints import checkpoint_download
from mines_project.audit.period_reports.files import report_download
from mines_project.audit.period_reports.periods import Period
from mines_project.stafflog.models import Kind
from mines_project.stafflog.recording import record


def checkpoint(*, by: User) -> StreamingHttpResponse:
    response = checkpoint_download()
    record(Kind.EXPORT, "Downloaded a checkpoint", by=by, subject="Checkpoint")
    return response


def report(period: Period, format: str, *, by: User) -> StreamingHttpResponse:
    response = report_download(period, format)
    record(Kind.EXPORT, f"Downloaded the report of {period} ({format})", by=by, subject="Report")
    return response
