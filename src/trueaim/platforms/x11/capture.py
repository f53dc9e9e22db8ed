"""X11: monitors from RandR, pixels through shared memory, and redraws from DAMAGE."""

import struct
import threading
from contextlib import ExitStack, closing

from Xlib.ext import damage

from trueaim.aim.geometry import Monitor, Rect
from trueaim.aim.pixels import Pixels
from trueaim.capture import Capture
from trueaim.platforms.x11.camera import Camera
from trueaim.platforms.x11.connection import Connection, pack

_XFIXES_CREATE_REGION, _XFIXES_FETCH_REGION = 5, 19


class X11Capture(Capture):
    def __init__(self, link: Connection) -> None:
        self._link, self._lock = link, threading.Lock()
        has_damage = link.x.has_extension("DAMAGE") and link.x.has_extension("XFIXES")
        with ExitStack() as stack:
            self._links = [stack.enter_context(closing(Connection(link.name))) for _ in range(2)]
            self._camera, self._glimpses = (
                stack.enter_context(closing(Camera(self._links[0]))) for _ in range(2)
            )
            self._damage = _Damage(self._links[1]) if has_damage else None
            self._close = stack.pop_all().close

    def monitors(self) -> list[Monitor]:
        # Between calls the mirror's thread may have found the server frozen, and hung up.
        with self._link.alive(), self._links[0].alive(), self._links[1].alive():
            self._link.events()  # Every client is sent keymap notices, which would pile up.
            return self._link.monitors()

    def grab(self, area: Rect) -> Pixels:
        with self._lock:
            return self._camera.grab(area).copy()

    def glimpse(self, area: Rect) -> Pixels:
        with self._lock:
            return self._glimpses.grab(area)

    def take_damage(self) -> list[Rect] | None:
        return self._damage.take() if self._damage else None

    def wait_for_damage(self, timeout: float) -> None:
        if not self._damage:
            super().wait_for_damage(timeout)
        elif not self._damage.pending:
            self._damage.link.wait(timeout)

    def close(self) -> None:
        with self._lock:
            self._close()


class _Damage:
    """The server gathers redrawn areas and wakes us once, however busy the screen is."""

    def __init__(self, link: Connection) -> None:
        self.link = link
        self.pending = False
        self._windows: dict[int, int] = {}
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
            return self._fetch(self._id)

    def take_windows(self, windows: set[int]) -> dict[int, list[Rect]]:
        """Also where they are covered, in their own coordinates. Others are no longer watched."""
        with self.link.alive():
            for window in self._windows.keys() - windows:
                self.link.x.damage_destroy(self._windows.pop(window))
            for window in windows - self._windows.keys():
                watch = self.link.window(window).damage_create(damage.DamageReportNonEmpty)
                self._windows[window] = watch
            return {window: self._fetch(watch) for window, watch in self._windows.items()}

    def _fetch(self, watch: int) -> list[Rect]:
        self.link.x.damage_subtract(watch, parts=self._region)
        reply = self.link.ask("XFIXES", _XFIXES_FETCH_REGION, pack("I", self._region))
        self.pending = self.link.x.pending_events() > 0
        return [Rect(*box) for box in struct.iter_unpack("=hhHH", reply[24:])]
