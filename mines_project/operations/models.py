from typing import ClassVar

from django.db import models


class JobClock(models.Model):
    """When a periodic job is next due. It is kept here so that a restart repeats nothing."""

    name = models.CharField(primary_key=True, max_length=40)
    due_at = models.DateTimeField()

    objects: ClassVar[models.Manager["JobClock"]] = models.Manager()

    class Meta:
        app_label = "audit"  # The label that its table was released under.
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.name}, due at {self.due_at}"


class UnfinishedReseed(models.Model):
    """Exists while `reseed` runs. If it is left behind, no server starts until one has finished."""

    began_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"A reseed that began at {self.began_at}"
