import pytest

from tests.support.players import PASSWORD, Player


@pytest.fixture
def ada(db):
    return Player.create("Ada", password=PASSWORD).user


@pytest.fixture
def operator(db):
    return Player.create("Olive", password=PASSWORD, is_staff=True, is_superuser=True).user
