from django.urls import path

from mines_project.contests.pages import contest, entrant, hosting, lists, play

app_name = "contests"

urlpatterns = [
    path("", lists.IndexView.as_view(), name="index"),
    path("new/", hosting.NewContestView.as_view(), name="new"),
    path("daily/", lists.DailyView.as_view(), name="daily"),
    path("daily/past/", lists.PastDaysView.as_view(), name="past-days"),
    path("<uuid:id>/", contest.ContestView.as_view(), name="contest"),
    path("<uuid:id>/play/", play.ContestPlayView.as_view(), name="play"),
    path("<uuid:id>/projector/", contest.ProjectorView.as_view(), name="projector"),
    path("<uuid:id>/standings.csv", contest.DownloadView.as_view(), name="download"),
    path("<uuid:id>/end/", hosting.EndView.as_view(), name="end"),
    path("<uuid:id>/entrants/<int:number>/", entrant.EntrantView.as_view(), name="entrant"),
    path("<uuid:id>/entrants/<int:number>/remove/", hosting.RemoveView.as_view(), name="remove"),
    path(
        "<uuid:id>/entrants/<int:number>/rounds/<int:turn>/",
        entrant.RoundView.as_view(),
        name="round",
    ),
]
