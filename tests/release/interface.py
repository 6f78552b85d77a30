"""Prints the commands, flags, page addresses and Celery tasks of the Mines on PYTHONPATH."""

import re

from celery.app.utils import find_app
from django.core.management import get_commands, load_command_class
from django.urls import URLResolver, get_resolver


def commands():
    for name, app in get_commands().items():
        if app.startswith(("django.", "rest_framework", "drf_")):
            continue
        yield f"command {name}"
        actions = load_command_class(app, name).create_parser("mines", name)._actions
        flags = [flag for action in actions for flag in action.option_strings]
        yield from (f"command {name} {flag}" for flag in flags)
        positional = [action for action in actions if not action.option_strings]
        yield from (f"command {name} argument {n}" for n in range(1, len(positional) + 1))


def addresses(resolver, prefix="/"):
    for entry in resolver.url_patterns:
        address = prefix + str(entry.pattern)
        if isinstance(entry, URLResolver):
            yield from addresses(entry, address)
        elif not re.search(r"[(^]", address):  # Regular expressions only catch what is left over.
            yield "address " + re.sub(r"<[^>]+>", "*", address)


def tasks(app):
    app.loader.import_default_modules()
    return [f"task {name}" for name in app.tasks if not name.startswith("celery.")]


if __name__ == "__main__":
    app = find_app("mines_project")  # As `celery -A` does. It also sets Django up.
    print("\n".join(sorted({*commands(), *addresses(get_resolver()), *tasks(app)})))
