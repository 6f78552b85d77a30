import pytest
from django.contrib.auth.models import Group
from django.test import Client

from mines_project.contests.models import Contest
from mines_project.stafflog.models import Kind, StaffAct
from tests.admin.reading import exported
from tests.support.contests import Contestant, host_contest
from tests.support.players import Player

pytestmark = pytest.mark.django_db

LIST = "/admin/contests/contest/"


def staff(**flags):
    client, user = Client(), Player.create(is_staff=True, **flags).user
    user.groups.add(Group.objects.get(name="Auditor"))
    client.force_login(user)
    return client


def test_an_auditor_finds_a_contest_by_its_title_host_or_entrant():
    contest, auditor = host_contest(Player.create("hilda"), title="<b>Quiz"), staff()
    Contestant(contest, Player.create("ann"), nickname="<i>Annie").win()
    host_contest(title="Another")
    for query in ("quiz", "hilda", "ann"):
        page = auditor.get(LIST, {"q": query}).text
        assert ("&lt;b&gt;Quiz" in page, "Another" in page) == (True, False)
    page = auditor.get(f"{LIST}{contest.pk}/change/").text
    assert all(text in page for text in ("&lt;i&gt;Annie", ">ann<", ">112<"))
    assert [row["title"] for row in exported(auditor, LIST)] == ["Another", "<b>Quiz"]


def test_only_an_operator_hides_a_title_and_it_is_logged_once():
    url, operator = f"{LIST}{host_contest().pk}/title/", staff(is_superuser=True)
    hide = {"title": "hide", "reason": "Rude"}
    assert staff().post(url, hide).status_code == 403
    assert "now hidden" in operator.post(url, hide, follow=True).text
    assert "already hidden" in operator.post(url, hide, follow=True).text
    assert str(Contest.objects.get()) == "A contest"
    operator.post(url, {"title": "show"})
    assert str(Contest.objects.get()) == "Quiz night"
    logged = StaffAct.objects.filter(kind=Kind.CONTEST).order_by("pk")
    assert [act.message for act in logged] == ["Hid the title: Rude", "Showed the title again"]
