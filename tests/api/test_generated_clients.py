"""Clients are generated from a live server's schema, type-checked, and then play."""

import os
import shutil
import subprocess
import sys
from io import StringIO
from pathlib import Path

import pytest
import requests
from django.core.management import call_command

from rounds.models import Round
from tests.support.services import Unavailable

CLIENTS = Path(__file__).parent / "clients"

pytestmark = pytest.mark.only_on("sqlite")


@pytest.fixture
def run(server, tmp_path):
    """Runs a command beside the schema, and demands that it warns of nothing."""
    schema = requests.get(f"{server.url}/api/v1/schema/", timeout=60)
    (tmp_path / "schema.json").write_bytes(schema.content)
    tools = f"{Path(sys.executable).parent}:{CLIENTS}/node_modules/.bin:{os.environ['PATH']}"

    def run(*command):
        env = os.environ | {"PATH": tools, "no_proxy": "*"}
        done = subprocess.run(
            command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=300
        )
        assert (done.returncode, done.stderr) == (0, ""), done.stdout + done.stderr
        assert "warn" not in done.stdout.lower()
        return done.stdout

    return run


def assert_played_and_verifies(printed, site, folder):
    assert printed.split() == [str(sequence) for sequence in range(1, 12)]
    assert Round.objects.exclude(contest=None).count() == 1
    assert "5 verified" in site.run("verify", folder / "statement.jsonl").stdout


def test_the_python_client(run, server, shared_site, tmp_path):
    shutil.copy(CLIENTS / "play.py", tmp_path)
    place = ["--meta", "none", "--output-path", "mines_client"]
    run("openapi-python-client", "generate", "--path", "schema.json", "--fail-on-warning", *place)
    run("mypy", "--strict", "--follow-imports=silent", "play.py")
    assert_played_and_verifies(run(sys.executable, "play.py", server.url), shared_site, tmp_path)


def test_the_typescript_client(run, server, shared_site, tmp_path):
    if not (CLIENTS / "node_modules").exists():
        raise Unavailable("Install npm, and run `make test` again.")
    for name in ("play.ts", "package.json"):
        shutil.copy(CLIENTS / name, tmp_path)
    (tmp_path / "node_modules").symlink_to(CLIENTS / "node_modules")
    run("openapi-typescript", "schema.json", "--output", "mines.d.ts")
    run("tsc", "--strict", "--module", "nodenext", "--skipLibCheck", "play.ts")
    assert_played_and_verifies(run("node", "play.js", server.url), shared_site, tmp_path)


@pytest.mark.django_db
def test_the_schema_declares_what_generators_ask_for(client):
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=StringIO())
    schema = client.get("/api/v1/schema/").json()
    enums = [
        frozenset(each["enum"])
        for each in schema["components"]["schemas"].values()
        if "enum" in each
    ]
    assert len(enums) == len(set(enums))
    operations = [each for route in schema["paths"].values() for each in route.values()]
    parameters = [each for operation in operations for each in operation.get("parameters", ())]
    assert not {frozenset(each["schema"].get("enum", ())) for each in parameters} & set(enums)
    assert schema["servers"] == [{"url": "/"}]
    assert schema["paths"]["/api/v1/games/"]["get"]["security"] == []
    assert {"token": []} in schema["paths"]["/api/v1/wallet/"]["get"]["security"]
