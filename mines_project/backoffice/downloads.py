"""The signed files that the admin and the audit API hand out. Each download is logged."""

from django.http import StreamingHttpResponse

from mines_project.accounts.models import User
from mines_project.audit.checkpoints import checkpoint_download
from mines_project.stafflog.models import Kind
from mines_project.stafflog.recording import record


def checkpoint(*, by: User) -> StreamingHttpResponse:
    response = checkpoint_download()
    record(Kind.EXPORT, "Downloaded a checkpoint", by=by, subject="Checkpoint")
    return response
