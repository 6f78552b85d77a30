"""The `mines` command: `manage.py` under another name, with one-line errors."""

import argparse
import os
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, handle_default_options
from django.db import DatabaseError

from mines_project.lib.errors import one_line

# Django's commands for emptying a database, whose triggers refuse that.
_NOT_OFFERED = ("flush", "sqlflush")


def main() -> None:
    # Not setdefault: another project's settings may be exported in the operator's shell.
    os.environ["DJANGO_SETTINGS_MODULE"] = "mines_project.settings"
    handle_default_options(_options_before_setup())
    try:
        # Django would swallow a bad setting here, and complain of an unknown command.
        django.setup()
        for name in _NOT_OFFERED:
            get_commands().pop(name, None)
        execute_from_command_line()
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would flush again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except (ImproperlyConfigured, DatabaseError) as error:
        if "--traceback" in sys.argv:
            raise
        sys.exit(f"mines: {one_line(error)}")
    except KeyboardInterrupt:
        sys.exit(130)


def _options_before_setup() -> argparse.Namespace:
    """Django reads these itself, but too late for a `setup` that has already run."""
    parser = argparse.ArgumentParser(prog="mines", add_help=False, allow_abbrev=False)
    parser.add_argument("--settings")
    parser.add_argument("--pythonpath")
    return parser.parse_known_args()[0]
