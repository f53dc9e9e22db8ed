"""Makes a back end of a `Computer`."""

import io
import logging
import math
import threading
import time
from collections.abc import Generator
from typing import Any

import cv2
import numpy as np
from PIL import Image

from trueaim.aim.geometry import Monitor, Point, Rect
from trueaim.aim.pixels import Pixels
from trueaim.backend import Backend
from trueaim.capture import USUAL_CURSOR, Capture
from trueaim.errors import Reason, Refused, Unavailable, Unsupported, log_failure
from trueaim.input import (
    Button,
    Direction,
    Input,
    Shown,
    Stops,
    bursts,
    round_keys,
    would_be_indented,
)
from trueaim.platforms.custom import Computer
from trueaim.platforms.shared.crowding import CrowdedSystem

BURST = 32
PAINT_SECS = 0.04
"""A slow screenshot that began sooner after a move would miss the hover, and outlast its wait."""
FRESH_SECS = 0.005
"""An action reads the size and then the pixels, which is one screenshot."""
log = logging.getLogger(__name__)


def open_backend(computer: Computer) -> Backend:
    calls = _Calls(computer)
    capture = CustomCapture(calls, bool(getattr(computer, "shows_cursor", False)))
    device = CustomInput(calls, hasattr(computer, "paste"))
    return Backend(type(computer).__name__, capture, device, CrowdedSystem(), lambda: None)


class _Calls:
    """Makes one call at a time, and turns failures into refusals."""

    def __init__(self, computer: Computer) -> None:
        self._computer, self._lock = computer, threading.Lock()
        self.input_at = self.moved_at = -math.inf

    def __call__(self, method: str, *arguments: object) -> Any:
        try:
            with self._lock:
                return getattr(self._computer, method)(*arguments)
        except Refused:
            raise
        except NotImplementedError:
            if method == "type":
                raise Refused(Reason.UNTYPABLE, "This back end cannot type that text.") from None
            raise Unsupported(f"This back end cannot do that {method}. Try another way.") from None
        except Exception as error:
            log_failure(log, f"The back end's {method}", error)
            raise Unavailable(
                f"The back end's {method} failed with {type(error).__name__}. Look again before "
                "you repeat anything."
            ) from error

    def send(self, method: str, *arguments: object) -> None:
        try:
            self(method, *arguments)
        finally:
            self.input_at = time.monotonic()


class CustomCapture(Capture):
    def __init__(self, calls: _Calls, shows_cursor: bool) -> None:
        self._calls, self._shows_cursor = calls, shows_cursor
        self._area = Rect(0, 0, 0, 0)
        self._spare: list[tuple[float, Pixels]] = []

    def monitors(self) -> list[Monitor]:
        pixels = self._shoot()
        self._area, self._spare = _area(pixels), [(time.monotonic(), pixels)]
        return [Monitor("screen", self._area, primary=True)]

    def grab(self, area: Rect) -> Pixels:
        spare, self._spare = self._spare, []
        since = max(self._calls.input_at, time.monotonic() - FRESH_SECS)
        pixels = spare[0][1] if spare and spare[0][0] > since else self._shoot()
        if _area(pixels) != self._area or not self._area.covers(area):
            raise Unavailable("The screen changed size while it was read. Try again.")
        return np.ascontiguousarray(pixels[area.within(self._area)])

    def cursor_at(self, point: Point) -> Rect | None:
        return USUAL_CURSOR.shift(*point) if self._shows_cursor else None

    def _shoot(self) -> Pixels:
        time.sleep(max(0.0, self._calls.moved_at + PAINT_SECS - time.monotonic()))
        picture = self._calls("screenshot")
        try:
            if isinstance(picture, bytes | bytearray):
                picture = Image.open(io.BytesIO(picture))
            elif not isinstance(picture, Image.Image):
                picture = Image.fromarray(picture)
            return cv2.cvtColor(np.asarray(picture.convert("RGB")), cv2.COLOR_RGB2BGRA)
        except Exception as error:
            raise Unavailable(
                "The back end's screenshot must give a PNG's bytes, a Pillow image or an RGB array."
            ) from error


class CustomInput(Input):
    def __init__(self, calls: _Calls, pastes: bool) -> None:
        self._calls, self._pastes = calls, pastes
        self._held: set[Button] = set()

    def move(self, to: Point) -> None:
        self._calls.send("move", *to)
        if not self._held:
            self._calls.moved_at = time.monotonic()

    def position(self) -> None:
        return None

    def button(self, button: Button, down: bool, nth: int = 1) -> None:
        (self._held.add if down else self._held.discard)(button)
        self._calls.send("button", button, down, nth)

    def scroll(self, direction: Direction) -> None:
        self._calls.send("scroll", direction)

    def key(self, key: str, down: bool) -> None:
        self._calls.send("key", key, down)

    def type(self, text: str, stops: Stops = ()) -> Generator[int, None, None]:
        cuts = round_keys(text) | {at for at in range(len(text)) if at in stops}
        for start, end in bursts(text, BURST, cuts):
            if key := {"\n": "enter", "\t": "tab"}.get(text[start]):
                try:
                    self.key(key, True)
                finally:
                    self.key(key, False)
            else:
                self._calls.send("type", text[start:end])
            yield end

    def paste(self, text: str, shown: Shown) -> bool:
        if not self._pastes:
            raise would_be_indented()
        self._calls.send("paste", text)
        return True


def _area(pixels: Pixels) -> Rect:
    return Rect(0, 0, pixels.shape[1], pixels.shape[0])
