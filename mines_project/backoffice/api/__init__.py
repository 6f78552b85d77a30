"""The audit API: the admin's lists and files, read-only, under an auditor's token."""

from django.urls import path

from mines_project.backoffice.api import views

urlpatterns = [
    path("audit/runs/", views.RunsView.as_view(), name="audit-runs"),
    path("audit/findings/", views.FindingsView.as_view(), name="audit-findings"),
    path("audit/entries/", views.EntriesView.as_view(), name="audit-entries"),
    path("audit/rounds/", views.RoundsView.as_view(), name="audit-rounds"),
    path("audit/acts/", views.ActsView.as_view(), name="audit-acts"),
    path("audit/checkpoint/", views.CheckpointView.as_view(), name="audit-checkpoint"),
    path("audit/report/", views.ReportView.as_view(), name="audit-report"),
]
