from django.db import models

from mines_project.accounts.models import User


class AuditorToken(models.Model):
    """A token for the audit API, kept only as its hash.

    Players' tokens have another table, so neither kind can ever be taken for the other.
    """

    user = models.ForeignKey(User, models.CASCADE, related_name="auditor_tokens")
    name = models.CharField(max_length=60, blank=True)
    hash = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_permissions = ["view"]

    def __str__(self) -> str:
        return f"Audit token {self.pk}"
