import unicodedata
from collections.abc import Iterable
from typing import Any, ClassVar

from django.contrib.auth import models as auth
from django.core.exceptions import ValidationError
from django.db import models, transaction

from rounds.seeds import open_first_pair
from wallets.ledger import open_wallet

NAME_TAKEN = "That name is taken. Names are the same whatever their letter case."


def fold_name(username: str) -> str:
    """Done in Python, because SQLite knows the letter case of ASCII alone."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", username).casefold())


class UserManager(auth.UserManager["User"]):
    use_in_migrations = False

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(folded_name=fold_name(username or ""))

    def bulk_create(self, objs: Iterable["User"], *args: Any, **kwargs: Any) -> list["User"]:
        users = list(objs)
        for user in users:
            user.folded_name = fold_name(user.username)
        with transaction.atomic():
            created = super().bulk_create(users, *args, **kwargs)
            self.open_missing_wallets()
        return created

    def open_missing_wallets(self) -> None:
        """For accounts that were made without `save`, such as those of a fixture."""
        for user in self.filter(wallet=None):
            user.open_wallet_and_seeds()


class User(auth.AbstractUser):
    """A player, an auditor or an operator. A suspended player is one who is not active."""

    first_name = None  # type: ignore[assignment]
    last_name = None  # type: ignore[assignment]
    folded_name = models.TextField(unique=True, editable=False)
    on_leaderboard = models.BooleanField(default=False)
    closed_at = models.DateTimeField(null=True, blank=True, editable=False)

    _password: str | None  # Set by `set_password` until the next save.

    objects: ClassVar[UserManager] = UserManager()

    REQUIRED_FIELDS: ClassVar[list[str]] = []

    class Meta:
        default_permissions = ["add", "change", "view"]

    def save(self, **kwargs: Any) -> None:
        """Two rules hold however an account is made or changed, so they are kept here."""
        is_new, has_new_password = self._state.adding, self._password is not None
        self.folded_name = fold_name(self.username)
        if "username" in (kwargs.get("update_fields") or ()):
            kwargs["update_fields"] = {*kwargs["update_fields"], "folded_name"}
        with transaction.atomic():
            super().save(**kwargs)
            if is_new:
                self.open_wallet_and_seeds()
            elif has_new_password:
                # Whoever knew the old password may have made tokens with it.
                self.tokens.all().delete()

    @transaction.atomic
    def open_wallet_and_seeds(self) -> None:
        wallet = open_wallet(user_id=self.pk, now=self.date_joined)
        open_first_pair(wallet, now=self.date_joined)

    def clean(self) -> None:
        super().clean()
        namesakes = User.objects.filter(folded_name=fold_name(self.username or ""))
        if namesakes.exclude(pk=self.pk).exists():
            raise ValidationError({"username": NAME_TAKEN})

    def get_full_name(self) -> str:
        return self.username

    def get_short_name(self) -> str:
        return self.username


class Token(models.Model):
    """An API token, kept only as its hash. It is 256 random bits, so a fast hash is enough."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=60, blank=True)
    hash = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name or "Unnamed token"


class AttemptCount(models.Model):
    """Attempts under one limit. It is in the database so that the limit binds every server."""

    key = models.CharField(primary_key=True, max_length=64)
    count = models.IntegerField()
    expires_at = models.DateTimeField(db_index=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.count} attempts until {self.expires_at}"
