"""Windows and macOS, on the real screen. scripts/test-wine runs this under Wine."""

import pytest

from tests.rig.native import native_stage, only_on
from tests.suite.behaviour import Behaviour


@only_on("win32", "darwin")
class TestNative(Behaviour):
    @pytest.fixture
    def stage(self):
        with native_stage() as stage:
            yield stage
