"""The browser's checker as one HTML file, made from the modules that the site itself loads.

Its bytes depend on the source and the language alone, so that anyone can make them again.
"""

import hashlib
import posixpath
import re
from base64 import b64encode
from functools import cache
from typing import NamedTuple

from django.conf import settings
from django.template.loader import render_to_string
from django.utils import translation

from mines_project.web.generated_files import script_catalogue, static_source

_ENTRY = "statements/offline.js"
_STYLESHEETS = ("mines/site.css", "mines/components.css", "statements/checker.css")

_IMPORT = re.compile(r'^import (\{[\w\s,]+\}) from "([^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:const|class|(?:async )?function\*?) (\w+))", re.MULTILINE)
_CANNOT_BE_INLINED = re.compile(r"^(?:import|export)\b.*|</script|<!--", re.MULTILINE)


class OfflineChecker(NamedTuple):
    content: bytes
    policy: str
    """A content security policy that allows its own script and styles, and no request."""


@cache
def offline_checker(language: str) -> OfflineChecker:
    modules: dict[str, str] = {}
    _add_module(_ENTRY, modules)
    script = "\n".join(["\nconst modules = {};\n", *modules.values()])
    styles = "\n".join(["", *map(static_source, _STYLESHEETS)])
    catalogue = "" if language == settings.LANGUAGE_CODE else _inline_catalogue(language)
    scripts = " ".join(_allowing(each) for each in (catalogue, script) if each)
    policy = (
        f"default-src 'none'; script-src {scripts}; style-src {_allowing(styles)}; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    context = {"catalogue": catalogue, "script": script, "styles": styles, "policy": policy}
    with translation.override(language):
        return OfflineChecker(render_to_string("statements/offline.html", context).encode(), policy)


def _inline_catalogue(language: str) -> str:
    """A translation may hold markup, which must not end the script that it stands in."""
    return re.sub(r"<(?=/|!--)", r"\\u003c", script_catalogue(language).decode())


def _add_module(name: str, modules: dict[str, str]) -> None:
    """After the modules that it imports, and in a function that returns its exports."""

    def add_import(statement: re.Match[str]) -> str:
        imported = posixpath.normpath(posixpath.join(posixpath.dirname(name), statement[2]))
        if imported not in modules:
            _add_module(imported, modules)
        return f'const {statement[1]} = modules["{imported}"];'

    source = static_source(name)
    body = _EXPORT.sub("", _IMPORT.sub(add_import, source))
    if unknown := _CANNOT_BE_INLINED.search(body):
        raise ValueError(f"{name} has {unknown[0]!r}, which the offline checker cannot hold.")
    exports = ", ".join(_EXPORT.findall(source))
    modules[name] = f'modules["{name}"] = (() => {{\n{body}\nreturn {{ {exports} }};\n}})();\n'


def _allowing(inline: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(inline.encode()).digest()).decode()}'"
