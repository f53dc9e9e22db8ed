"""What the private Wayland desktops share."""

import os
import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path
from socket import AF_UNIX, socket
from unittest import mock

import trueaim
from tests.rig.browser import Browser
from tests.rig.desk import Desk, eventually
from tests.suite.page import PageStage
from trueaim.platforms.shared.dbus import Bus

NOBODY = 65534
HEADLESS = {"WLR_BACKENDS": "headless", "WLR_RENDERER": "pixman", "WLR_LIBINPUT_NO_DEVICES": "1"}


class WaylandDesk(Desk):
    """Has a `Desk`'s `env`, `spawn`, `run` and `stop`, in a home and runtime folder of its own."""

    def __init__(self, display, **variables):
        self.folder = Path(tempfile.mkdtemp(prefix="trueaim-"))
        self.socket = self.folder / display
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.folder),
            "LC_ALL": "C.UTF-8",
            "XDG_RUNTIME_DIR": str(self.folder),
            "XDG_SESSION_TYPE": "wayland",
            "WAYLAND_DISPLAY": display,
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={self.folder}/bus",
            **variables,
        }
        self._children = []
        self.width = self.height = 0  # The compositor sizes a kiosk's window, whatever it asks.

    @contextmanager
    def connect(self, **options):
        """Finds this desktop as a user's own session is found: through the environment."""
        with mock.patch.dict(os.environ, self.env), trueaim.connect(**options) as desktop:
            yield desktop

    def start_bus(self, name="bus"):
        path = str(self.folder / name)
        self.spawn("dbus-daemon", "--session", "--nofork", f"--address=unix:path={path}")
        with socket(AF_UNIX) as probe:  # The file is there a moment before the bus listens.
            eventually(lambda: probe.connect_ex(path) == 0)

    def consent(self):
        """The user allows the next connection, on a desktop that asks."""

    def browser(self, *flags):
        return Browser(self, "--ozone-platform=wayland", *flags)

    def close(self):
        for child in self._children[::-1]:
            self.stop(child)
        shutil.rmtree(self.folder, ignore_errors=True)


class ScaledStage(PageStage):
    """Where a compositor lacks fractional scaling, Chromium draws at 2x and is shrunk."""

    def __init__(self, desktop, browser, display, scale):
        super().__init__(desktop, browser, display)
        self._shrink = scale / browser.js("devicePixelRatio")

    def state(self):
        state = super().state()
        dragged = [distance * self._shrink for distance in state["dragged"]]
        return state | {"dragged": dragged, "scrolled": state["scrolled"] * self._shrink}


class PortalDesk(WaylandDesk):
    """Has buses and PipeWire. A subclass starts its compositor, and can `answer` its dialog."""

    def __init__(self, **variables):
        super().__init__("wayland-0", LIBGL_ALWAYS_SOFTWARE="1", GSK_RENDERER="cairo", **variables)
        # An empty bus stands in for the system's, so that nothing reaches the real one.
        self.env["DBUS_SYSTEM_BUS_ADDRESS"] = f"unix:path={self.folder}/system"
        self.start_bus("system")
        self.start_bus()
        self.bus = Bus(self.env["DBUS_SESSION_BUS_ADDRESS"], 30)
        self.spawn("pipewire")
        eventually((self.folder / "pipewire-0").exists)
        self.spawn("wireplumber")

    def consent(self):
        self.answer("allow")

    @contextmanager
    def connect(self, answer="allow", **options):
        with super().connect(**options) as desktop:
            if answer:
                self.answer(answer)
                desktop.wait(until="still")
            yield desktop

    def browser(self, *flags):
        browser = super().browser(*flags)
        eventually(lambda: browser.js("[innerWidth, innerHeight]") == self.logical)
        return browser

    def close(self):
        self.bus.close()
        super().close()

    def _answer(self, portal, *controls):
        """The user waits for the next consent dialog, and answers only that one."""
        user = Path(__file__).with_name("portal_user.py")
        again = 'until /usr/bin/python3 "$0" "$@"; do sleep 0.5; done'
        return self.spawn("sh", "-c", again, user, portal, *controls)
