import json
import sys
from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError

from mines_project.audit import runs
from mines_project.audit.checkpoints import compare_with_checkpoint
from mines_project.audit.foreground import complete_with_progress
from mines_project.audit.models import AuditRun
from mines_project.audit.run_output import run_document, run_in_words
from mines_project.lib.errors import one_line
from mines_project.lib.text import counted, shown
from mines_project.statements.reading import Unreadable
from mines_project.statements.server_keys import require_matching_keys


class Command(BaseCommand):
    help = "Checks everything. Exits with 0 if sound, 1 with findings, 2 for a wrong key or file."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", help="Print the result for a program.")
        parser.add_argument(
            "--checkpoint", metavar="FILE", help="One that today's ledger must still extend."
        )
        parser.add_argument(
            "--processes",
            type=int,
            choices=range(1, 65),
            metavar="N",
            help="Default: for a long history, one for each core, up to 4.",
        )

    def handle(
        self, *args: Any, checkpoint: str | None, processes: int | None, **options: Any
    ) -> None:
        header = known = None
        try:
            require_matching_keys()
            if checkpoint is not None:
                header, known = compare_with_checkpoint(checkpoint)
            run = complete_with_progress(runs.begin(known=known), processes=processes)
        except (ImproperlyConfigured, Unreadable, DatabaseError) as reason:
            raise CommandError(one_line(reason), returncode=2) from None
        is_sound = run.verdict == AuditRun.Verdict.SOUND
        if options["json"]:
            document = run_document(run) | {"checkpoint": header and header.issued_at}
            self.stdout.write(json.dumps(document, indent=2))
        else:
            self.stdout.write("\n".join(run_in_words(run)))
            if header and is_sound:
                self.stdout.write(
                    f"The ledger extends the checkpoint of {shown(header.issued_at)}."
                )
            self.stdout.write(
                self.style.SUCCESS("The books are sound.")
                if is_sound
                else self.style.ERROR(
                    f"The books are UNSOUND: {counted(run.findings_count, 'finding')}."
                )
            )
        if not is_sound:
            sys.exit(1)
