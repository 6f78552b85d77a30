from django.conf import settings
from django.db import models

from mines_project.stafflog.chain import BEFORE_FIRST_ACT

# SQLite lets text into any column and sorts it after every number, so queries give this bound.
MOST_ACTS = 10**15


class Kind(models.TextChoices):
    ACCOUNT = "account", "Account changed"
    GAME = "game", "Game paused or resumed"
    CONTEST = "contest"
    INVITATION = "invitation"
    AUDIT = "audit"
    ALERT = "alert"
    EXPORT = "export"
    SIGN_IN = "sign_in", "Sign-in"
    SIGN_IN_FAILED = "sign_in_failed", "Failed sign-in"
    TOKEN = "token", "Token made or revoked"
    TOKEN_USE = "token_use", "Token used"
    RESEED = "reseed"
    RESTORE = "restore"
    REBUILD = "rebuild"
    OTHER = "other"


def kind_choices() -> list[tuple[str, str]]:
    """A callable, so that a new kind needs no migration."""
    return [(kind.value, str(kind.label)) for kind in Kind]


class StaffAct(models.Model):
    """One thing that staff did. Append-only, in one hash chain.

    Accounts are kept by id alone, because a name here would outlive the closing of its account.
    """

    id = models.BigIntegerField(primary_key=True, help_text="Counts the acts from 1, with no gaps.")
    at = models.DateTimeField("time", db_index=True)
    kind = models.CharField(max_length=20, choices=kind_choices)
    actor = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.DO_NOTHING,
        null=True,
        db_constraint=False,
        related_name="+",
        help_text="Empty for a command in a shell, and for a failed sign-in.",
    )
    account = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.DO_NOTHING,
        null=True,
        db_constraint=False,
        related_name="+",
        help_text="The account that the act concerns, if any.",
    )
    subject = models.TextField(help_text="What else it concerns, such as a game.")
    message = models.TextField()
    hash = models.CharField(max_length=64)

    class Meta:
        default_permissions = ["view"]

    def __str__(self) -> str:
        return f"Act {self.pk}"


class LogHead(models.Model):
    """The one row that names the last act. Writers queue on it, and it shows a removed last act."""

    act = models.BigIntegerField(default=0)
    hash = models.CharField(max_length=64, default=BEFORE_FIRST_ACT)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"The staff log up to act {self.act}"
