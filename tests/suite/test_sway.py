import pytest

from tests.rig.sway import Sway
from tests.rig.wayland import ScaledStage
from tests.suite.behaviour import Behaviour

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
