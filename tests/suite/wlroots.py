"""The guards on sway and labwc, and the newer capture protocol. Name this file to run it."""

import shutil
from contextlib import closing

import pytest

from tests.rig.labwc import Labwc
from tests.rig.sight import find
from tests.rig.sway import Sway
from tests.rig.wayland import ScaledStage
from tests.suite.behaviour import Behaviour
from tests.suite.guards import Guards
from trueaim.platforms.wayland.connection import Link
from trueaim.platforms.wayland.wlroots import image_copy, screencopy


class TestSway(Guards):
    @pytest.fixture
    def shown(self):
        with Sway((1280, 720, 1)) as sway:
            sway.start_bus()
            with sway.connect(read_clipboard=True) as desktop:
                desktop.screenshot()  # Until our keyboard is plugged in, no window has the focus.
                yield sway, desktop


@pytest.mark.skipif(not shutil.which("labwc"), reason="needs labwc, which Debian has from 13")
class TestLabwc(Guards):
    has_places = False

    @pytest.fixture
    def shown(self):
        with Labwc() as labwc, labwc.connect(read_clipboard=True) as desktop:
            desktop.screenshot()
            yield labwc, desktop


class TestWithoutScreencopy(Behaviour):
    @pytest.fixture(scope="class")
    @classmethod
    def shown(cls):
        with Sway((1280, 720, 1)) as sway, sway.connect(), closing(Link()) as link:
            if not all(map(link.offers, image_copy.PROTOCOLS)):
                pytest.skip("needs sway 1.11")
            with sway.browser() as browser:
                yield sway, browser

    @pytest.fixture
    def stage(self, shown, monkeypatch):
        monkeypatch.setattr(screencopy, "PROTOCOL", "withdrawn")
        with shown[0].connect() as desktop:
            yield ScaledStage(desktop, shown[1], 1, 1)

    @pytest.mark.parametrize("transform", ["90", "180", "flipped-270"])
    def test_a_turned_monitor_is_seen_upright(self, shown, stage, transform):
        shown[0].ask(f"output HEADLESS-1 transform {transform}")
        shown[1].show("<div style='margin:130px 70px;width:6px;height:6px;background:#f0f'>")
        stage.desktop.wait(until="still")
        frame = stage.desktop.screenshot().frame
        x, y = frame.to_screen(*find(frame.png))
        shown[0].ask("output HEADLESS-1 transform normal")
        assert 70 <= x < 76
        assert 130 <= y < 136
