"""wlroots: pixels and redraws through wlr-screencopy.

Asking for a frame costs up to a refresh. So one request per monitor always stands open, which the
compositor answers at the next redraw; until it does, the last frame is still the screen.
"""

import time

import numpy as np

from trueaim.aim.geometry import Monitor, Point, Rect
from trueaim.aim.pixels import Pixels
from trueaim.capture import Capture
from trueaim.errors import Unavailable
from trueaim.platforms.wayland.connection import Link, Proxy
from trueaim.platforms.wayland.wlroots.buffer import Buffer, Shape
from trueaim.platforms.wayland.wlroots.outputs import Output, Outputs

FRESH_SECS = 0.016
"""Within one refresh of a frame, no later one can have been missed."""
_Y_INVERT = 1
_CURSOR = Rect(-16, -16, 48, 48)


class WlrootsCapture(Capture):
    def __init__(self, link: Link, outputs: Outputs) -> None:
        self._link, self._outputs = link, outputs
        self._manager, self._shm = link.bind("zwlr_screencopy_manager_v1"), link.bind("wl_shm")
        self._feeds: dict[Rect, _Feed] = {}
        self.monitors()

    def monitors(self) -> list[Monitor]:
        with self._link.lock:
            self._outputs.refresh()
            monitors = self._outputs.layout.monitors()
            wanted = {monitor.area: self._outputs.named[monitor.name] for monitor in monitors}
            if wanted != {area: feed.output for area, feed in self._feeds.items()}:
                for feed in self._feeds.values():
                    feed.close()
                self._feeds = {
                    area: _Feed(self._manager, self._shm, output, area)
                    for area, output in wanted.items()
                }
            return monitors

    def grab(self, area: Rect) -> Pixels:
        with self._link.lock:
            self._link.sync()
            for monitor, feed in self._feeds.items():
                if monitor.covers(area):
                    feed.catch_up()
                    return feed.read(area)
        raise _changed()

    def cursor_at(self, point: Point) -> Rect:
        """Without a hardware cursor, the compositor draws it into every frame."""
        scale = self._outputs.layout.panel_at(point).scale
        return Rect(*(round(scale * units) for units in _CURSOR)).shift(*point)

    def take_damage(self) -> list[Rect]:
        with self._link.lock:
            self._link.sync()
            return [box for feed in self._feeds.values() for box in feed.take_damage()]

    def wait_for_damage(self, timeout: float) -> None:
        if not any(feed.has_news for feed in self._feeds.values()):
            self._link.wait(timeout)


class _Feed:
    """One monitor. The compositor fills one buffer while the other is read."""

    def __init__(self, manager: Proxy, shm: Proxy, output: Output, area: Rect) -> None:
        self.output, self._area = output, area
        self._link, self._manager, self._shm = manager.link, manager, shm
        self._shown: Buffer | None = None
        self._spare: Buffer | None = None
        self._request: Proxy | None = None
        self._redrawn: list[Rect] = []
        self._damage: list[Rect] = []
        self._inverted = False

    @property
    def has_news(self) -> bool:
        return bool(self._damage) or self._answered()

    def catch_up(self) -> None:
        if self._request and not self._answered():
            return
        if self._fresh() and self._accept():
            # Redraws come in the buffer's own orientation.
            upright = not self.output.transform and not self._inverted
            self._note(Rect.hull(self._redrawn) if upright and self._redrawn else None)
        else:
            was_lit = self._shown is not None
            self._ask("copy")
            self._link.until(self._answered)
            if self._accept() or was_lit:
                self._note(None)
        if self._shown:
            self._ask("copy_with_damage")

    def take_damage(self) -> list[Rect]:
        self.catch_up()
        damage, self._damage = self._damage, []
        return damage

    def read(self, area: Rect) -> Pixels:
        if not self._shown:
            return np.zeros((area.height, area.width, 4), np.uint8)  # The monitor is asleep.
        cells = self._shown.cells[::-1] if self._inverted else self._shown.cells
        cells = np.rot90(cells, -self.output.transform)
        if self.output.transform >= 4:
            cells = cells[:, ::-1]
        if cells.shape != (self._area.height, self._area.width):
            raise _changed()
        return self._shown.shape.to_bgra(cells[area.within(self._area)])

    def close(self) -> None:
        self._withdraw()
        for buffer in filter(None, (self._shown, self._spare)):
            buffer.close()

    def _note(self, box: Rect | None) -> None:
        area = box.shift(self._area.x, self._area.y).clip(self._area) if box else self._area
        self._damage = [Rect.hull([area, *self._damage])]

    def _answered(self) -> bool:
        return bool(self._request and self._request.heard.keys() & {"ready", "failed"})

    def _fresh(self) -> bool:
        """A compositor that stamps frames by some other clock is simply asked again."""
        if not self._request or "ready" not in self._request.heard:
            return False
        high, low, nanoseconds = self._request.heard["ready"]
        return bool(abs(time.monotonic() - (high << 32 | low) - nanoseconds / 1e9) < FRESH_SECS)

    def _ask(self, how: str) -> None:
        self._withdraw()
        self._request = request = self._link.new("zwlr_screencopy_frame_v1")
        self._redrawn = redrawn = []
        request.handlers["damage"] = lambda *box: redrawn.append(Rect(*box))
        self._manager.send("capture_output", request, 0, self.output.proxy)
        self._link.until(lambda: request.heard)
        if "buffer" not in request.heard:
            return
        shape = Shape(*request.heard["buffer"])
        if self._spare and self._spare.shape != shape:
            self._spare.close()
            self._spare = None
        self._spare = self._spare or Buffer(self._shm, shape)
        request.send(how, self._spare.proxy)
        self._link.flush()

    def _accept(self) -> bool:
        assert self._request
        heard = self._request.heard
        self._withdraw()
        if "ready" in heard:
            self._shown, self._spare = self._spare, self._shown
            self._inverted = bool(heard.get("flags", [0])[0] & _Y_INVERT)
        elif self._shown:
            self._shown.close()
            self._shown = None
        return "ready" in heard

    def _withdraw(self) -> None:
        if self._request:
            self._request.send("destroy")
            self._request = None


def _changed() -> Unavailable:
    return Unavailable("The monitors have just changed. Take a new screenshot.")
