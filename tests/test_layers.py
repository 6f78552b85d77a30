"""import-linter holds Python to the order of the layers. This holds templates and scripts to it."""

import re
import tomllib
from pathlib import Path

from django.contrib.staticfiles import finders
from django.template.loader import engines
from django.urls import URLResolver, get_resolver

from tests.support.site import ROOT

CONTRACT = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]
HEIGHTS = {
    ROOT / name.strip("() ").replace(".", "/"): height
    for height, layer in enumerate(reversed(CONTRACT["contracts"][0]["layers"]))
    for name in layer.split("|")
}


def height(path):
    """The site's frame and other people's files are open to every layer."""
    return next((h for folder, h in HEIGHTS.items() if Path(path).is_relative_to(folder)), -1)


def template_file(name):
    """The lowest of that name, which those above it only extend."""
    folders = engines["django"].template_dirs
    return min((Path(f, name) for f in folders if Path(f, name).exists()), key=height)


def view_files(resolver, prefix=""):
    for each in resolver.url_patterns:
        if isinstance(each, URLResolver):
            yield from view_files(each, f"{each.namespace}:" if each.namespace else prefix)
        elif each.name:
            view = getattr(each.callback, "view_class", each.callback)
            yield prefix + each.name, ROOT / view.__module__.replace(".", "/")


def references(file, views):
    text = file.read_text()
    if file.suffix == ".js":
        own = Path(str(file).rpartition("/static/")[2]).parent
        names = re.findall(r'from "(\.[^"]+)"', text)
        return [finders.find(str(Path("/", own, name).resolve())[1:]) for name in names]
    find = {"extends": template_file, "include": template_file, "static": finders.find}
    tags = re.findall(r"""{% (extends|include|static|url) ['"]([^'"]+)['"]""", text)
    return [find.get(tag, views.get)(name) for tag, name in tags]


def test_no_template_or_script_refers_to_a_higher_layer():
    views = dict(view_files(get_resolver()))
    files = [file for top in HEIGHTS for kind in ("html", "js") for file in top.rglob(f"*.{kind}")]
    links = [(file, target) for file in files for target in references(file, views)]
    assert len(links) > 100
    assert [(file, to) for file, to in links if height(to) > height(file)] == []


def test_the_architecture_page_names_every_package():
    tree = (ROOT / "docs/architecture.md").read_text().split("```")[1]
    packages = {each.parent.name for each in ROOT.glob("mines_project/*/__init__.py")}
    assert set(re.findall(r"^  (\w+)/", tree, re.MULTILINE)) == packages | {"games"}
