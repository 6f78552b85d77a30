"""What is generated for browsers, as static files that are compressed and cached like the rest."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.files.base import ContentFile
from django.core.files.storage import InMemoryStorage, Storage
from django.http import HttpRequest
from django.utils import translation
from django.views.i18n import JavaScriptCatalog

# Without HTTP/2 a browser fetches six files at a time, so every six cost a round trip.
JOINED_STYLESHEETS = {
    "joined/site.css": ("mines/site.css", "mines/frame.css", "mines/components.css"),
    "joined/play.css": ("rounds/board.css", "rounds/play/table.css", "rounds/play/parts.css"),
}


class GeneratedFinder(finders.BaseFinder):
    """Lists the joined stylesheets, and `languages/CODE.js` for each language but English."""

    def check(self, **kwargs: Any) -> list[Any]:
        return []

    def find(self, path: str, *args: Any, **kwargs: Any) -> Any:
        return []

    def list(self, ignore_patterns: Iterable[str] | None) -> Iterator[tuple[str, Storage]]:
        storage = InMemoryStorage()
        for code, _ in settings.LANGUAGES[1:]:
            yield storage.save(f"languages/{code}.js", ContentFile(script_catalogue(code))), storage
        for name, parts in JOINED_STYLESHEETS.items():
            styles = "\n".join(map(static_source, parts))
            yield storage.save(name, ContentFile(styles.encode())), storage


def static_source(name: str) -> str:
    return Path(str(finders.find(name))).read_text(encoding="utf-8")


def script_catalogue(language: str) -> bytes:
    # Naming one package that has no catalogue leaves out the admin's.
    view = JavaScriptCatalog(packages=["mines_project.lib"])
    with translation.override(language):
        return view.get(HttpRequest()).content
