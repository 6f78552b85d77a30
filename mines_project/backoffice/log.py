from typing import Any

from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.models import BigIntegerField, Case, OuterRef, Q, QuerySet, Subquery, When
from django.db.models.functions import Cast
from django.http import HttpRequest

from mines_project.accounts.models import User
from mines_project.backoffice.base import RecordsPage
from mines_project.backoffice.columns import Column, Table, link, name_of, page_url
from mines_project.backoffice.filters import Period
from mines_project.backoffice.search import Subject
from mines_project.lib.paging import Selection


def _subject(action: Any) -> str:
    if action.account is None:
        return str(action.object_repr)
    return link(page_url("accounts_user", action.object_id), action.account)


class LogPage(RecordsPage[LogEntry]):
    section, title = "Operations", "Log of acts"
    summary = "Everything done through the admin, and who did it."
    columns = (
        Column(
            "Act", lambda action: link(page_url("admin_logentry", action.pk), f"#{action.pk:,}")
        ),
        Column("Time (UTC)", lambda action: action.action_time),
        Column(
            "By", lambda action: link(page_url("accounts_user", action.user_id), action.by), "name"
        ),
        Column("Concerning", _subject, "name"),
        Column("What", lambda action: action.change_message, "prose"),
    )
    facts = columns[1:]
    exported = ("id", "action_time", "by", "object_repr", "account", "change_message")
    search_hint = "The name of an operator or a player"
    dated_by = "action_time"

    def get_queryset(self, request: HttpRequest) -> QuerySet[LogEntry]:
        return _named_actions()

    def select_for(self, newest: Selection, subject: Subject, period: Period) -> Selection:
        involved = Q(user_id=subject.wallet_id) | _concerning(subject.wallet_id)
        return self.filter_by_date(newest.filtered_unindexed(involved), period)

    def heading(self, row: LogEntry) -> str:
        return f"Act {row.pk:,}"


def actions_concerning(user: User, count: int) -> Table:
    page = Selection(_named_actions()).filtered_unindexed(_concerning(user.pk)).page(count)
    return Table.of([each for each in LogPage.columns if each.show is not _subject], page.rows)


def _concerning(user_id: int) -> Q:
    return Q(content_type=ContentType.objects.get_for_model(User), object_id=str(user_id))


def _named_actions() -> QuerySet[LogEntry]:
    """With today's names. The log keeps only ids, so a closed account stays anonymous."""
    account = User.objects.filter(pk=Cast(OuterRef("object_id"), BigIntegerField()))
    of_an_account = Q(content_type=ContentType.objects.get_for_model(User))
    return LogEntry.objects.annotate(
        by=name_of("user_id"),
        account=Case(When(of_an_account, then=Subquery(account.values("username")))),
    )
