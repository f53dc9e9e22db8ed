"""X11: monitors from RandR, pixels through shared memory, and redraws from DAMAGE."""

import struct
import threading
from contextlib import suppress

import mss
import numpy as np
from Xlib.ext import damage

from trueaim.aim.geometry import Monitor, Rect
from trueaim.aim.pixels import Pixels
from trueaim.capture import Capture
from trueaim.errors import Unavailable
from trueaim.platforms.x11.connection import Connection, pack

_XFIXES_CREATE_REGION, _XFIXES_FETCH_REGION = 5, 19


class X11Capture(Capture):
    def __init__(self, link: Connection) -> None:
        depth = link.x.screen().root_depth
        if depth not in (24, 32):
            raise Unavailable(f"The screen's colour depth is {depth}. Run the X server at 24.")
        self._link = link
        self._lock = threading.Lock()
        self._grabber: mss.MSS | None = None
        self._monitors: list[Monitor] = []
        has_damage = link.x.has_extension("DAMAGE") and link.x.has_extension("XFIXES")
        self._damage = _Damage(link.name) if has_damage else None

    def monitors(self) -> list[Monitor]:
        with self._link.alive():
            self._link.events()  # Every client is sent keymap notices, which would pile up.
            monitors = self._link.monitors()
        if monitors != self._monitors:
            self._monitors = monitors
            self._drop_grabber()  # Its shared memory was sized for the old screen.
        return monitors

    def grab(self, area: Rect) -> Pixels:
        wanted = {"left": area.x, "top": area.y, "width": area.width, "height": area.height}
        try:
            with self._lock:
                self._grabber = self._grabber or mss.MSS(display=self._link.name)
                raw = self._grabber.grab(wanted).raw
        # When the server dies, mss fails a bare assertion.
        except (mss.ScreenShotError, AssertionError) as cause:
            raise Unavailable(
                f"The screen could not be read ({cause}). Try again, or run `trueaim doctor`."
            ) from cause
        return np.frombuffer(raw, np.uint8).reshape(area.height, area.width, 4)

    def take_damage(self) -> list[Rect] | None:
        return self._damage.take() if self._damage else None

    def wait_for_damage(self, timeout: float) -> None:
        if not self._damage:
            super().wait_for_damage(timeout)
        elif not self._damage.pending:
            self._damage.link.wait(timeout)

    def close(self) -> None:
        self._drop_grabber()
        if self._damage:
            self._damage.link.close()

    def _drop_grabber(self) -> None:
        with self._lock, suppress(mss.ScreenShotError, AssertionError):
            grabber, self._grabber = self._grabber, None
            if grabber:
                grabber.close()


class _Damage:
    """The server gathers redrawn areas and wakes us once, however busy the screen is."""

    def __init__(self, name: str) -> None:
        self.link = link = Connection(name)
        self.pending = False
        with link.alive():
            link.x.xfixes_query_version()
            link.x.damage_query_version()
            self._id = link.root.damage_create(damage.DamageReportNonEmpty)
            self._region = link.x.display.allocate_resource_id()
            link.tell("XFIXES", _XFIXES_CREATE_REGION, pack("I", self._region))
            link.x.sync()

    def take(self) -> list[Rect]:
        with self.link.alive():
            self.link.events()
            self.link.x.damage_subtract(self._id, parts=self._region)
            reply = self.link.ask("XFIXES", _XFIXES_FETCH_REGION, pack("I", self._region))
            self.pending = self.link.x.pending_events() > 0
        return [Rect(*box) for box in struct.iter_unpack("=hhHH", reply[24:])]
