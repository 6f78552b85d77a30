from django.urls import path

from mines_project.statements import views

urlpatterns = [
    path("statement/", views.DownloadView.as_view(), name="statement"),
    path("verify/offline/", views.OfflineCheckerView.as_view(), name="offline-checker"),
]
