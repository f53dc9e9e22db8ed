import pytest

import trueaim
from tests.rig.vnc import Relay, VncDesk
from tests.suite.behaviour import Behaviour
from tests.suite.page import PageStage


@pytest.fixture(scope="module")
def desk():
    with VncDesk(1280, 720) as desk:
        yield desk


class TestTigerVnc(Behaviour):
    """With a tenth of a second added to every round trip."""

    @pytest.fixture
    def stage(self, desk, browser):
        with (
            Relay(desk.port, 0.1) as relay,
            trueaim.connect(f"{relay.target}?keyboard=paste", allow_input=True) as desktop,
        ):
            yield PageStage(desktop, browser)
