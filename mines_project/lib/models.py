from django.db import models


class SentForm(models.Model):
    """A form that has acted, or is acting now. `mines_project.lib.once` keeps these."""

    id = models.CharField(primary_key=True, max_length=64)
    sent_at = models.DateTimeField(db_index=True)
    sealed_reply = models.BinaryField(null=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Form sent at {self.sent_at}"
