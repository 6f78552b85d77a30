import os
from uuid import uuid4

import pytest
from django.conf import settings as django_settings
from django.db import connection
from django.db.backends.base.operations import BaseDatabaseOperations
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from mines_project.lib import triggers
from tests.support.players import Player
from tests.support.plugin import whole_run_of_browser_tests
from tests.support.services import Redis, create_database
from tests.support.site import Site

hypothesis_settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _flush_past_the_triggers():
    """Django empties the tables after a transactional test, which the triggers would refuse."""
    flush = BaseDatabaseOperations.execute_sql_flush

    def flush_unguarded(self, statements):
        with triggers.lifted(self.connection.alias):
            flush(self, statements)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(BaseDatabaseOperations, "execute_sql_flush", flush_unguarded)
        yield


@pytest.fixture
def player(db):
    return Player.create()


@pytest.fixture
def redis_server(tmp_path):
    with Redis(tmp_path) as server:
        yield server


@pytest.fixture
def new_site(tmp_path):
    """An empty installation of its own, on the database under test."""
    url = os.environ.get("DATABASE_URL", "")
    with Site(tmp_path, DATABASE_URL=url and create_database(url, uuid4().hex)) as site:
        yield site


def _site_on_the_test_database(folder):
    url = os.environ.get("DATABASE_URL", "")
    url = url and f"{url.rpartition('/')[0]}/{connection.settings_dict['NAME']}"
    return Site(folder, DATABASE_URL=url, MINES_DATA_DIR=str(django_settings.MINES_DATA_DIR))


@pytest.fixture(scope="module")
def shared_site(django_db_setup, tmp_path_factory):
    """An installation on the tests' own database and keys. Use it with `transactional_db`."""
    with _site_on_the_test_database(tmp_path_factory.mktemp("site")) as site:
        yield site


@pytest.fixture(scope=whole_run_of_browser_tests)
def _shared_server(django_db_setup, tmp_path_factory):
    with _site_on_the_test_database(tmp_path_factory.mktemp("server")) as site:
        yield site.serve()


@pytest.fixture
def server(_shared_server, transactional_db):
    """A real `mines serve` at `server.url`, whose data the test can reach through the ORM."""
    return _shared_server
