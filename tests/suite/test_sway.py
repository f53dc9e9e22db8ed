import pytest

from tests.rig.desk import eventually
from tests.rig.editors import EDITORS
from tests.rig.sway import Sway
from tests.rig.wayland import ScaledStage
from tests.suite.behaviour import Behaviour
from trueaim.platforms.wayland.connection import Link

OUTPUTS = {1: (1280, 720, 1), 2: (1920, 1080, 1.5)}


@pytest.fixture(scope="module")
def sway():
    with Sway(*OUTPUTS.values()) as sway:
        yield sway


@pytest.fixture(scope="module", params=OUTPUTS, ids=lambda n: f"scale {OUTPUTS[n][2]}")
def shown(sway, request):
    with sway.browser(output=request.param) as browser:
        yield browser, request.param, OUTPUTS[request.param][2]


class TestSway(Behaviour):
    @pytest.fixture
    def stage(self, sway, shown):
        with sway.connect() as desktop:
            yield ScaledStage(desktop, *shown)


@pytest.mark.parametrize("route", ["socket", "foreign-toplevel"])
def test_keys_stop_when_the_focus_is_taken_and_it_can_be_given_back(route, monkeypatch):
    with Sway((1280, 720, 1)) as sway, sway.connect() as desktop:
        if route == "foreign-toplevel":
            monkeypatch.setattr(Link, "compositor_pid", lambda _: 0)
        desktop.screenshot()
        with EDITORS["gtk3"](desk=sway) as first:
            desktop.wait(until="still")
            (listed,) = desktop.windows().facts["windows"]
            assert (listed["title"], listed["area"][2] > 0) == ("Editor", route == "socket")
            with EDITORS["gtk3"](desk=sway) as thief:
                assert desktop.perform("type", {"text": "secret"}).refusal == "focus_moved"
                desktop.window(listed["id"])
                desktop.wait(until="still")
                desktop.type("back")
                eventually(lambda: first.text == "back", 5)
                assert thief.text == ""
