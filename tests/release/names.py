"""Prints the Python names that the released source, on PYTHONPATH, offers to programs.

A line is `module name`, and for what can be called its parameters, with `=...` for a default.
"""

import ast
import inspect
import logging
import os
import re
from contextlib import suppress
from enum import Enum
from importlib import import_module
from pathlib import Path
from typing import TypeVar

import django

PACKAGES = ("mines_project", "rounds", "wallets")

# Modules that are free to change.
FREE = re.compile(
    r"""
    .*\.(migrations|management|templatetags|pages|api|admin)(\..*)?
    | .*\.(urls|apps|admin_config|__main__|settings|celery|tasks|authentication)
    | mines_project\.(web|sqlite)(\..*)?
    | .*\.(serving|web_worker|sql|prepared|libpq|spelling)
    """,
    re.VERBOSE,
)

# The services and helpers that live among views and admin classes.
WHOLE_MODULES = {
    "mines_project.audit.admin.acts",
    "mines_project.audit.admin.dashboard",
    "mines_project.audit.admin.ledger_time",
    "mines_project.audit.admin.roles",
    "mines_project.audit.admin.search",
    "mines_project.pages.state",
    "rounds.api.documents",
    "wallets.api.documents",
}
SOME_NAMES = {
    "mines_project.audit.admin.seed_pairs": {"public_pairs"},
    "mines_project.pages.landing": {"Comparison", "compare"},
    "rounds.pages.history": {"verifier_query"},
    "wallets.pages.paging": {"REACH", "Sequenced", "Page", "page_of"},
}


class _Default:
    def __repr__(self):
        return "..."


def public_names(body):
    """Those that these statements define, and not those that they import."""
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names = [node.name]
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            parts = [part for target in targets for part in ast.walk(target)]
            names = [part.id for part in parts if isinstance(part, ast.Name)]
        else:
            continue
        yield from ((name, node) for name in names if not name.startswith("_"))


def parameters(value):
    is_class = inspect.isclass(value) and not issubclass(value, Enum)
    is_function = callable(value) and inspect.isroutine(inspect.unwrap(value))
    if not (is_class or is_function):
        return ""
    with suppress(ValueError):  # An exception without an __init__ of its own has no signature.
        bare = [
            each.replace(
                annotation=each.empty,
                default=each.empty if each.default is each.empty else _Default(),
            )
            for each in inspect.signature(value).parameters.values()
        ]
        return str(inspect.Signature(bare))
    return ""


def is_plumbing(value):
    return isinstance(value, TypeVar | logging.Logger) or FREE.fullmatch(type(value).__module__)


def offered_by(name, source):
    module = import_module(name)
    for exported in getattr(module, "__all__", ()):
        yield exported + parameters(getattr(module, exported))
    for defined, node in public_names(ast.parse(source).body):
        value = getattr(module, defined)
        if defined not in SOME_NAMES.get(name, {defined}):
            continue
        if is_plumbing(value) and name != "mines_project.wsgi":
            continue
        yield defined + parameters(value)
        if isinstance(node, ast.ClassDef):
            for member, inner in public_names(node.body):
                # A field without a default is not on the class. It is among its parameters.
                if member != "Meta" and hasattr(value, member):
                    is_method = isinstance(inner, ast.FunctionDef)
                    found = getattr(value, member)
                    yield f"{defined}.{member}{parameters(found) if is_method else ''}"


def offered_names(root):
    for path in (path for package in PACKAGES for path in (root / package).rglob("*.py")):
        name = ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
        if name in WHOLE_MODULES or name in SOME_NAMES or not FREE.fullmatch(name):
            yield from (f"{name} {line}" for line in offered_by(name, path.read_text()))


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "mines_project.settings"
    django.setup()
    print("\n".join(sorted(set(offered_names(Path(os.environ["PYTHONPATH"]))))))
