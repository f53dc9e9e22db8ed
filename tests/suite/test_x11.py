import pytest

from tests.suite.behaviour import Behaviour
from tests.suite.page import PageStage


class TestX11(Behaviour):
    @pytest.fixture
    def stage(self, desktop, browser):
        return PageStage(desktop, browser)
