"""The shared suite's stage on this machine's own Windows or macOS desktop: a Tk window."""

import os
import sys
from contextlib import closing, contextmanager

import pytest

import trueaim
from trueaim.aim.geometry import Point
from trueaim.bench.selftest_stage import Stage
from trueaim.loop.session import read_displays
from trueaim.platforms import open_local


def only_on(*platforms):
    return pytest.mark.skipif(
        sys.platform not in platforms or not os.environ.get("TRUEAIM_USE_MY_SCREEN"),
        reason=f"takes over the screen of {' or '.join(platforms)}: set TRUEAIM_USE_MY_SCREEN=1",
    )


class NativeStage:
    def __init__(self, desktop, window, display, scale):
        self.desktop, self.display, self._window, self._scale = desktop, display, window, scale

    def state(self):
        state = self._window.state()
        dragged = [self._scale * distance for distance in state["dragged"]]
        return state | {"dragged": dragged, "scrolled": self._scale * state["scrolled"]}


@contextmanager
def native_stage(display=None):
    """On the numbered display; by default the leftmost on Windows, and the main one on macOS."""
    with closing(open_local()) as backend:
        displays = read_displays(backend)
    if sys.platform == "darwin":
        from AppKit import NSScreen

        area, scale = displays[0], NSScreen.screens()[0].backingScaleFactor()
    else:
        area, scale = displays[display - 1] if display else min(displays), 1
    with closing(Stage(corner=Point(area.x + 100, area.y + 100))) as window:
        window.show()
        with trueaim.connect() as desktop:
            desktop.wait(3, until="still", show="none")
            yield NativeStage(desktop, window, displays.index(area) + 1, scale)
