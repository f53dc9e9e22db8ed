import pytest

import trueaim
from tests.rig.ssh import Sshd
from tests.suite.behaviour import Behaviour
from tests.suite.page import PageStage


@pytest.fixture(scope="module")
def remote(desk):
    with Sshd() as sshd, pytest.MonkeyPatch.context() as patch:
        sshd.install("trueaim")
        patch.setenv("PATH", sshd.path)
        with trueaim.connect(f"ssh://far?display={desk.name}", allow_input=True) as desktop:
            yield desktop
        assert sshd.log.count("Accepted publickey") == 1


class TestSsh(Behaviour):
    @pytest.fixture
    def stage(self, remote, browser):
        return PageStage(remote, browser)
