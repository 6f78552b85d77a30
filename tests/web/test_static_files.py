import pytest
from django.template import Context, Template, TemplateSyntaxError

from mines_project.lib.templatetags.modules import imports_of
from mines_project.web.static_files import HashedStorage


@pytest.fixture
def sources(settings, tmp_path):
    folder = tmp_path / "sources"
    settings.STATICFILES_DIRS = [*settings.STATICFILES_DIRS, folder]
    settings.STATIC_ROOT = tmp_path / "collected"
    (folder / "app").mkdir(parents=True)
    yield folder
    imports_of.cache_clear()


def test_imports_are_followed_through_folders_and_cycles_but_not_through_types(sources):
    (sources / "app/page.js").write_text(
        '/** @import { T } from "./types.js" */\nimport {\n  a,\n} from "../a.js";\n'
        'import "./b.js";\nconst later = () => import("./later.js");\n'
    )
    (sources / "a.js").write_text('export { c } from "./app/c.js";\nexport const x = "./no.js";')
    (sources / "app/b.js").write_text('import * as page from "./page.js";')
    (sources / "app/c.js").touch()
    assert imports_of("app/page.js") == ("a.js", "app/b.js", "app/c.js")


def test_a_missing_import_is_named(sources):
    (sources / "page.js").write_text('import "./gone.js";')
    with pytest.raises(TemplateSyntaxError, match=r"page\.js needs gone\.js"):
        Template('{% load modules %}{% module "page.js" %}').render(Context())


def test_changing_one_file_renames_those_that_import_it(sources):
    (sources / "page.js").write_text('import "./a.js";')
    (sources / "a.js").write_text("// one")
    before = HashedStorage().url("page.js")
    assert HashedStorage().url("page.js") == before
    (sources / "a.js").write_text("// two")
    assert HashedStorage().url("page.js") != before
