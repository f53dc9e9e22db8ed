"""Where and when the screen has changed by itself, for telling what keeps changing."""

from collections import deque
from itertools import pairwise
from typing import NamedTuple

from trueaim.aim.geometry import Rect
from trueaim.aim.stale.witnesses import Movement

MOST_CHANGES = 6000
MEMORY_SECS = 12.0
ONE_BURST_SECS = 0.15
SLOWEST_ANIMATION_SECS = 0.35
LONGEST_TRANSITION_SECS = 0.7
SAME_PLACE = 10
JITTER_SECS = 0.1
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
        """When something changed there."""
        left, top, right, bottom = area.x, area.y, area.right, area.bottom
        return sorted(
            {
                time
                for time, (x, y, width, height), _ in self.since(now - MEMORY_SECS)
                if top - height < y < bottom and left - width < x < right
            }
        )

    def movement(self, area: Rect, looked: float, now: float) -> Movement | None:
        """How an area keeps changing, if it still does. `looked` is when its frame was made."""
        times = self.times(area, now)
        unbroken = now
        for time in reversed(times):
            if unbroken - time > SLOWEST_ANIMATION_SECS:
                break
            unbroken = time
        if times and times[-1] - unbroken >= LONGEST_TRANSITION_SECS:
            return "animation"
        bursts = times[:1] + [b for a, b in pairwise(times) if b - a > ONE_BURST_SECS]
        gaps = [later - earlier for earlier, later in pairwise(bursts[-4:])]
        if not gaps or now - times[-1] > 1.5 * max(gaps):
            return None
        # What came before the frame may be a page loading, so it counts only if it was regular.
        since = sum(burst > looked for burst in bursts)
        regular = len(gaps) == 3 and max(gaps) - min(gaps) <= 2 * JITTER_SECS
        clock = since >= 2 and abs(gaps[-1] - 1) <= JITTER_SECS
        return "beat" if regular or clock or since >= 3 else None

    def spreads(self, area: Rect, looked: float, now: float) -> bool:
        """Whether one place after another keeps changing, as live figures or streamed words do.

        A spinner or a clock stays in one place, and a sort changes all places at once.
        """
        changes = [change for change in self.since(looked) if change.box.overlaps(area)]
        places: list[Rect] = []
        first_times = set()
        for time, box, _ in changes:
            if not any(place.holds(box.centre) for place in places[-50:]):
                places.append(box.grow(SAME_PLACE))
                first_times.add(round(time / ONE_BURST_SECS))
        return len(first_times) >= 4 and now - changes[-1].time < TICK_SECS
