"""What else happened in a period: its audits, reseeds and staff acts."""

from datetime import datetime, timedelta

from django.db.models import QuerySet

from mines_project.audit.models import AuditRun
from mines_project.audit.period_reports.lines import Reseed
from mines_project.audit.period_reports.periods import Period
from mines_project.lib.records import AsText
from mines_project.stafflog.models import StaffAct
from rounds.models import SeedPair

# `mines reseed` takes players one after another, so a longer pause parts two of its runs.
_BETWEEN_RESEEDS = timedelta(minutes=1)


def audits_in(period: Period) -> QuerySet[AuditRun]:
    """Without the sound audits of changed wallets, which are kept only for a day."""
    runs = AuditRun.objects.filter(finished_at__gte=period.since, finished_at__lt=period.until)
    routine = {"scope": AuditRun.Scope.CHANGED, "verdict": AuditRun.Verdict.SOUND}
    return runs.exclude(**routine).order_by("pk")


def acts_in(period: Period) -> QuerySet[StaffAct]:
    return StaffAct.objects.filter(at__gte=period.since, at__lt=period.until).order_by("pk")


def reseeds_in(period: Period) -> list[Reseed]:
    """From the seed pairs themselves, so that it does not rest on the staff log's word."""
    pairs = SeedPair.objects.filter(
        origin=SeedPair.Origin.RESEED, created_at__gte=period.since, created_at__lt=period.until
    )
    reseeds: list[Reseed] = []
    previous: datetime | None = None
    for text in (
        pairs.order_by("created_at").values_list(AsText("created_at"), flat=True).iterator()
    ):
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            continue  # The audit names a pair whose date is damaged.
        if previous is None or moment - previous > _BETWEEN_RESEEDS:
            reseeds.append(Reseed(text, text, 0))
        reseeds[-1].last_at, previous = text, moment
        reseeds[-1].players += 1
    return reseeds
