from django.urls import path

from mines_project.landing.manifest import manifest
from mines_project.landing.views import LandingView

urlpatterns = [
    path("", LandingView.as_view(), name="home"),
    path("manifest.webmanifest", manifest, name="manifest"),
]
