"""Paces input, and remembers what is held down so that it can always be let go."""

import math
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import pairwise

from trueaim.aim.geometry import Point
from trueaim.clock import Clock, Pause
from trueaim.errors import Refused
from trueaim.input import Button, Direction, Input, Shown, Stops

GLIDE_STEPS = 20
GLIDE_STEP_SECS = 0.008
DOUBLE_CLICK_REACH = 10
"""Toolkits join two presses within about 5 points, which is 10 pixels on a HiDPI screen."""


class InputDriver:
    def __init__(
        self, device: Input, clock: Clock, gate: Callable[[], None] = lambda: None
    ) -> None:
        """`gate` raises when no input may be sent. Releases do not pass through it."""
        self.device, self._clock, self._gate = device, clock, gate
        self.buttons: list[Button] = []
        self.keys: list[str] = []
        self.sent_to: Point | None = None
        self.presses = 0
        self._last_press: tuple[Point | None, float] = (None, 0.0)

    @property
    def holds_anything(self) -> bool:
        return bool(self.buttons or self.keys)

    def check(self) -> None:
        self._clock.check()
        self._gate()

    def begin(self) -> None:
        """Comes before anything that presses, types or otherwise changes the desktop."""
        self.check()
        self.presses += 1

    def position(self) -> Point | None:
        """Measured where the platform allows, and otherwise where we last sent it."""
        return self.device.position() or self.sent_to

    def move(self, to: Point) -> None:
        self.check()
        self.device.move(to)
        self.sent_to = to

    def glide(self, path: Sequence[Point], pause: Pause) -> None:
        """Applications drop a drag that jumps, so this passes through the points between."""
        # A drawing program may begin its shape at the first move, and not at the press.
        self.move(Point(*(a + (b > a) - (b < a) for a, b in zip(*path[:2], strict=True))))
        pause(GLIDE_STEP_SECS)
        for start, end in pairwise(path):
            steps = max(2, GLIDE_STEPS // (len(path) - 1))
            for step in range(1, steps + 1):
                x, y = (a + (b - a) * step / steps for a, b in zip(start, end, strict=True))
                self.move(Point(round(x), round(y)))
                pause(GLIDE_STEP_SECS)

    def lone_press_at(self, point: Point) -> float:
        """The earliest time that a press here cannot merge with the last into a double-click."""
        where, when = self._last_press
        if (
            where is None
            or max(abs(where.x - point.x), abs(where.y - point.y)) > DOUBLE_CLICK_REACH
        ):
            return -math.inf
        return when + self.device.double_click_secs + 0.03

    def click(self, button: Button, count: int) -> None:
        for nth in range(1, count + 1):
            if nth > 1:
                # Chromium takes two presses with the same timestamp for one.
                self._clock.nap(0.02)
            self.set_button(button, True, nth, last=False)
            self.set_button(button, False, nth, last=nth == count)

    def set_button(self, button: Button, down: bool, nth: int = 1, *, last: bool = True) -> None:
        """Only the `last` event is waited for, as a pause would split a double-click."""
        if down:
            self.begin()
            self.buttons.append(button)
        self.device.button(button, down, nth)
        self._last_press = self.sent_to, self._clock.now()
        if not down and button in self.buttons:
            self.buttons.remove(button)
        if last:
            self.device.await_button(button, down)

    def set_key(self, key: str, down: bool) -> None:
        if down and key not in self.keys:
            self.begin()
            self.keys.append(key)
            self.device.key(key, True)
        elif not down and key in self.keys:
            self.keys.remove(key)
            self.device.key(key, False)

    def scroll(self, direction: Direction) -> None:
        self.begin()
        self.device.scroll(direction)

    def type(self, text: str, stops: Stops) -> Generator[int, None, None]:
        self.begin()
        return self.device.type(text, stops)

    def paste(self, text: str, shown: Shown) -> bool:
        self.begin()
        return self.device.paste(text, shown)

    @contextmanager
    def holding(self, keys: Sequence[str]) -> Iterator[None]:
        """After an error the engine lets go of everything, buttons first."""
        fresh = [key for key in keys if key not in self.keys]
        for key in fresh:
            self.set_key(key, True)
        yield
        for key in reversed(fresh):
            self.set_key(key, False)

    def let_go(self) -> None:
        for button in self.buttons[::-1]:
            with suppress(Refused):
                self.set_button(button, False)
        for key in self.keys[::-1]:
            with suppress(Refused):
                self.set_key(key, False)
        self.buttons.clear()
