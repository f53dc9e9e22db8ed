"""Where and when the screen has changed by itself, for telling what keeps changing."""

from collections import deque
from itertools import pairwise
from typing import NamedTuple

from trueaim.aim.geometry import Rect
from trueaim.aim.stale import Movement

MOST_CHANGES = 6000
MEMORY_SECS = 12.0
ONE_BURST_SECS = 0.15
SLOWEST_ANIMATION_SECS = 0.35
LONGEST_TRANSITION_SECS = 0.7
TICK_SECS = 1.15
"""A clock changes again within this long."""


class Change(NamedTuple):
    time: float
    box: Rect
    caret: bool


class History:
    def __init__(self, started: float) -> None:
        self.started = started
        self._changes: deque[Change] = deque(maxlen=MOST_CHANGES)

    def add(self, change: Change) -> None:
        self._changes.append(change)

    def since(self, time: float, *, carets: bool = False) -> list[Change]:
        """The blinks of carets, or else all other changes."""
        return [c for c in self._changes if c.time > time and c.caret == carets]

    def times(self, area: Rect, now: float) -> list[float]:
        """When something changed there, other than a repaint of far more than that area."""
        recent, most = self.since(now - MEMORY_SECS), max(100 * area.area, 40_000)
        near = [c for c in recent if c.box.y < area.bottom and area.y < c.box.bottom]
        near = [c for c in near if c.box.x < area.right and area.x < c.box.right]
        large = {c.time for c in near if c.box.area > most}
        # A video repaints far more than any one thing in it, but does so all the time.
        return sorted({c.time for c in near} - (large if len(large) < 4 else set()))

    def movement(self, area: Rect, now: float) -> Movement | None:
        times = self.times(area, now)
        unbroken = now
        for time in reversed(times):
            if unbroken - time > SLOWEST_ANIMATION_SECS:
                break
            unbroken = time
        if times and times[-1] - unbroken >= LONGEST_TRANSITION_SECS:
            return "animation"
        bursts = times[:1] + [b for a, b in pairwise(times) if b - a > ONE_BURST_SECS]
        ticked = len(bursts) == 2 and abs(bursts[1] - bursts[0] - 1) < TICK_SECS - 1
        return "beat" if ticked or len(bursts) >= 3 else None
