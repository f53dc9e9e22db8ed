import pytest

from tests.rig.desk import Desk
from tests.rig.person import Person
from tests.rig.terminal import Terminal


@pytest.fixture(autouse=True)
def state(tmp_path, monkeypatch):
    """Each test has a halt of its own, and never touches the user's."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))


@pytest.fixture(scope="module")
def desk():
    with Desk(1280, 800) as desk:
        yield desk


@pytest.fixture
def env(desk, tmp_path):
    return desk.env | {"XDG_STATE_HOME": str(tmp_path)}


@pytest.fixture(scope="module")
def person(desk):
    with Person(desk) as person:
        yield person


@pytest.fixture
def terminal(desk):
    with Terminal(desk) as terminal:
        yield terminal
