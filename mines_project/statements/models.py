from typing import ClassVar

from django.db import models

from mines_project.keys import key_id


class ServerKey(models.Model):
    """The public side of the keys that this database is used with. The newest row is current.

    Older rows stay, so that what their keys signed can still be checked.
    """

    public_key = models.CharField(max_length=64, help_text="Ed25519, in hex.")
    seal_fingerprint = models.CharField(max_length=64)
    adopted_at = models.DateTimeField(auto_now_add=True)

    objects: ClassVar[models.Manager["ServerKey"]] = models.Manager()

    class Meta:
        app_label = "operations"  # The label that its table was released under.
        default_permissions = ()

    def __str__(self) -> str:
        return f"Key {self.key_id}"

    @property
    def key_id(self) -> str:
        return key_id(bytes.fromhex(self.public_key))
