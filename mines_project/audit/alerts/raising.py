"""Decides when to alert. It only writes rows: the jobs send them, so nothing waits on a receiver.

An alert holds counts and an address, and never a name or a finding's values.
"""

from django.db import transaction
from django.utils import timezone

from mines_project.audit.models import Alert, AuditRun, AuditState
from mines_project.audit.selectors import earlier_trouble, is_overdue
from mines_project.lib.text import counted


def on_verdict(run: AuditRun, state: AuditState) -> None:
    """For the transaction that finishes the run, which has locked `state` and saves it."""
    if state.is_overdue:
        _raise(Alert.Kind.RESUMED, f"Audits are running again: audit {run.pk} has finished.", run)
    is_unsound = run.verdict == AuditRun.Verdict.UNSOUND
    if is_unsound and not state.is_unsound:
        findings = counted(run.findings_count, "finding")
        _raise(Alert.Kind.UNSOUND, f"The books are unsound: audit {run.pk} has {findings}.", run)
    elif state.is_unsound and not is_unsound:
        text = f"The books are sound again: audit {run.pk} found nothing."
        if (trouble := earlier_trouble()) and not trouble.mended:
            text = (
                f"Audit {run.pk} found nothing, but it does not clear audit {trouble.run.pk}, "
                f"which disagreed with {trouble.run.against}."
            )
        _raise(Alert.Kind.SOUND, text, run)
    state.is_unsound, state.is_overdue = is_unsound, False


def watch_for_overdue_audit() -> None:
    if not is_overdue() or AuditState.objects.filter(is_overdue=True).exists():
        return
    with transaction.atomic():
        state = AuditState.locked()
        if not state.is_overdue and is_overdue():
            state.is_overdue = True
            state.save()
            text = "The audit is overdue: none has finished in the past hour. See the server's log."
            _raise(Alert.Kind.OVERDUE, text)


@transaction.atomic
def raise_test() -> Alert:
    return _raise(Alert.Kind.TEST, "This is a test alert. Nothing is wrong.")


def _raise(kind: Alert.Kind, text: str, run: AuditRun | None = None) -> Alert:
    return Alert.objects.create(kind=kind, text=text, run=run, raised_at=timezone.now())
