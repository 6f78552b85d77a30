from typing import Any

from django.core.management import BaseCommand

from mines_project.audit.checkpoints import checkpoint_chunks
from mines_project.stafflog.models import Kind
from mines_project.stafflog.recording import record


class Command(BaseCommand):
    help = "Prints a signed record of every wallet's head, for `mines audit --checkpoint`."
    requires_system_checks = ()

    def handle(self, *args: Any, **options: Any) -> None:
        chunks = checkpoint_chunks()
        record(Kind.EXPORT, "Printed a checkpoint", by=None)
        for chunk in chunks:
            self.stdout.write(chunk.decode())
