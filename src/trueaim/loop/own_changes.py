"""What our own hover and input have changed lately, which may explain a frame's difference."""

from collections import deque
from collections.abc import Iterable

from trueaim.aim.geometry import Point, Rect, merge
from trueaim.aim.pixels import Screen
from trueaim.aim.stale.witnesses import Cause, OwnChange

MOST_CHANGES, MOST_BYTES = 400, 4_000_000
"""The budget is besides the largest change, which may be a whole screen."""
MARGIN = 12
"""Enough to take in the whole of a letter of which a part changed."""


class OwnChanges:
    def __init__(self) -> None:
        self._changes: deque[OwnChange] = deque(maxlen=MOST_CHANGES)
        self._presses: deque[tuple[float, Point]] = deque(maxlen=MOST_CHANGES)

    def add(
        self,
        cause: Cause,
        time: float,
        screens: tuple[Screen, Screen],
        areas: Iterable[Rect],
        shift: Point | None = None,
    ) -> None:
        """`screens` are from before and after."""
        for area in merge((area.grow(MARGIN) for area in areas), 0):
            before, after = (screen.crop(area).grey() for screen in screens)
            self._changes.append(OwnChange(cause, time, before, after, shift))
        sizes = deque(2 * change.before.area.area for change in self._changes)
        while sizes and sum(sizes) - max(sizes) > MOST_BYTES:
            sizes.popleft()
            self._changes.popleft()

    def since(self, time: float) -> list[OwnChange]:
        return [change for change in self._changes if change.time > time]

    def add_press(self, time: float, point: Point) -> None:
        self._presses.append((time, point))

    def pressed_since(self, time: float) -> list[Point]:
        return [point for when, point in self._presses if when > time]
