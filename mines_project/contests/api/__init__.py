from mines_project.contests.api.urls import urlpatterns

__all__ = ["urlpatterns"]
