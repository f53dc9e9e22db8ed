"""A desktop held in memory, on a clock that never waits, so that runs are quick and repeatable."""

from collections.abc import Generator
from typing import Protocol

import cv2
import numpy as np
from PIL import Image

from trueaim.aim.geometry import Monitor, Point, Rect
from trueaim.aim.pixels import Pixels
from trueaim.backend import Backend
from trueaim.capture import Capture
from trueaim.clock import Clock
from trueaim.errors import Unsupported
from trueaim.input import Button, Direction, Input, Stops
from trueaim.loop.engine import Engine, Observer
from trueaim.system import System

NO_KEYBOARD = "This desktop has no keyboard. Use the pointer."


class Application(Protocol):
    image: Image.Image

    def press(self, point: Point) -> Rect | None:
        """Takes a press of the left button, and returns what it redrew."""


class VirtualClock(Clock):
    _now = 0.0

    def now(self) -> float:
        return self._now

    def past_the_minute(self, moment: float) -> float:
        return moment % 60

    def nap(self, seconds: float) -> None:
        self._now += max(seconds, 1e-6)  # A wait too short to add up would never end.


class Machine(Capture, Input):
    """One monitor that shows one application, and a pointer."""

    def __init__(self, application: Application, clock: Clock) -> None:
        self._application, self._clock = application, clock
        self._area = Rect(0, 0, *application.image.size)
        self._plane = bgra(application.image, self._area)
        self._pointer = Point(0, 0)
        self._damage: list[Rect] = []

    def monitors(self) -> list[Monitor]:
        return [Monitor("memory", self._area, primary=True)]

    def grab(self, area: Rect) -> Pixels:
        return self._plane[area.within(self._area)].copy()

    def take_damage(self) -> list[Rect]:
        damage, self._damage = self._damage, []
        return damage

    def wait_for_damage(self, timeout: float) -> None:
        if not self._damage:
            self._clock.nap(timeout)

    def move(self, to: Point) -> None:
        self._pointer = to

    def position(self) -> Point:
        return self._pointer

    def button(self, button: Button, down: bool, nth: int = 1) -> None:
        if down and button == "left" and (area := self._application.press(self._pointer)):
            self._plane[area.within(self._area)] = bgra(self._application.image, area)
            self._damage.append(area)

    def scroll(self, direction: Direction) -> None:
        """Everything is in view already."""

    def key(self, key: str, down: bool) -> None:
        raise Unsupported(NO_KEYBOARD)

    def type(self, text: str, stops: Stops = ()) -> Generator[int, None, None]:
        raise Unsupported(NO_KEYBOARD)


def open_engine(application: Application, observer: Observer | None = None) -> Engine:
    clock = VirtualClock()
    machine = Machine(application, clock)
    backend = Backend("memory", machine, machine, System(), lambda: None)
    return Engine(lambda: backend, observer=observer, clock=clock, threads=False)


def bgra(image: Image.Image, area: Rect) -> Pixels:
    rgb = np.asarray(image.crop((area.x, area.y, area.right, area.bottom)))
    return cv2.cvtColor(rgb, cv2.COLOR_RGB2BGRA)
