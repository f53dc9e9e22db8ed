"""Every change that the screen has shown lately, in order."""

import math
from collections import deque
from collections.abc import Iterable, Sequence
from itertools import pairwise, takewhile

import numpy as np

from trueaim.aim.change import Patch
from trueaim.aim.geometry import Point, Rect, merge
from trueaim.aim.stale.witnesses import Movement, OwnChange
from trueaim.verdict import rhythm
from trueaim.verdict.rhythm import (
    FEWEST_REPEATS,
    JITTER_SECS,
    MEMORY_SECS,
    ONE_BURST_SECS,
    TICK_SECS,
    Change,
)

MOST_CHANGES = 6000
MOST_NEIGHBOURS = 100
SLOWEST_ANIMATION_SECS = 0.35
LONGEST_TRANSITION_SECS = 0.7
SAME_PLACE = 10
OVERDUE = 1.5
"""A beat has ended after this many of its gaps."""


class History:
    """What comes unexpected during an action is taken for ours, unless the judge says otherwise."""

    def __init__(self, started: float) -> None:
        self.started = started
        self.last_input = self.action_began = -math.inf
        self.caret_moved = -math.inf
        """Just before a caret last showed in a new place."""
        self._moved = -math.inf
        self._ends_of_move: tuple[Point, ...] = ()
        self._changes: deque[Change] = deque(maxlen=MOST_CHANGES)
        self._acquitted: set[Change] = set()
        self._edges = np.zeros((4, MOST_CHANGES), np.int32)
        """Of the same boxes, in a ring, for searching by place."""
        self._added = 0

    def add(self, patches: list[Patch], since: float, now: float, *, acting: bool) -> list[Change]:
        """Takes what one look found. It came about between `since` and `now`."""
        changes = rhythm.follow(self, patches, rhythm.Look(since, now, acting))
        for change in changes:
            if len(self._changes) == MOST_CHANGES:
                self._acquitted.discard(self._changes[0])
            box = change.box
            self._edges[:, self._added % MOST_CHANGES] = box.x, box.y, box.right, box.bottom
            self._changes.append(change)
            self._added += 1
            if change.caret and not change.expected:
                self.caret_moved = math.nextafter(now, -math.inf)
        return changes

    def note_move(self, origin: Point, to: Point, now: float) -> None:
        self._moved, self._ends_of_move = now, (origin, to)

    def pointer_passed(self, area: Rect, since: float) -> bool:
        """Whether our latest move began or ended there."""
        return self._moved >= since and any(map(area.holds, self._ends_of_move))

    def forget(self, now: float) -> None:
        """Another agent's effects may have come evenly, and would pass for motion."""
        self._changes.clear()
        self._acquitted.clear()
        self.started = now

    def acquit(self, changes: Iterable[Change]) -> None:
        self._acquitted.update(changes)

    def is_ours(self, change: Change) -> bool:
        suspect = change.acting and not (change.expected or change.caret)
        return suspect and change not in self._acquitted

    def everything_since(self, time: float) -> list[Change]:
        return list(takewhile(lambda change: change.time > time, reversed(self._changes)))[::-1]

    def since(self, time: float, *, carets: bool = False) -> list[Change]:
        """The blinks of carets, or else all other changes but the effects of our input."""
        recent = self.everything_since(time)
        return [c for c in recent if bool(c.caret) == carets and not self.is_ours(c)]

    def near(self, area: Rect, since: float) -> list[Change]:
        """The latest changes that overlap `area`, ours too, oldest first."""
        left, top, right, bottom = self._edges
        across = (left < area.right) & (right > area.x)
        slots = np.flatnonzero(across & (top < area.bottom) & (bottom > area.y))
        ages = np.sort((self._added - 1 - slots) % MOST_CHANGES)[:MOST_NEIGHBOURS]
        found = (self._changes[-1 - age] for age in ages.tolist() if age < len(self._changes))
        return list(takewhile(lambda change: change.time > since, found))[::-1]

    def times(self, area: Rect, now: float) -> list[float]:
        """When something changed there."""
        return sorted({c.time for c in self.since(now - MEMORY_SECS) if c.box.overlaps(area)})

    def moving(self, area: Rect, now: float) -> list[Rect]:
        """The parts of `area` that are known to be in motion."""
        boxes = {c.box for c in self.since(now - TICK_SECS) if c.expected}
        return merge(filter(area.overlaps, boxes), SAME_PLACE)

    def movement(
        self, area: Rect, looked: float, now: float, own: Sequence[OwnChange] = ()
    ) -> Movement | None:
        """How an area keeps changing, if it still does. `looked` is when its frame was made."""
        changes = (c for c in self.since(now - MEMORY_SECS) if c.box.overlaps(area))
        times = sorted({change.time for change in changes if not _lit_up(area, change, own)})
        unbroken = now
        for time in reversed(times):
            if unbroken - time > SLOWEST_ANIMATION_SECS:
                break
            unbroken = time
        # What came before the frame may be pages loading. Quick motion can show itself again.
        later = [time for time in times if time > looked]
        again = bool(later) and later[-1] - later[0] > ONE_BURST_SECS
        if again and times[-1] - unbroken >= LONGEST_TRANSITION_SECS:
            return "animation"
        bursts = times[:1] + [b for a, b in pairwise(times) if b - a > ONE_BURST_SECS]
        gaps = [later - earlier for earlier, later in pairwise(bursts[-FEWEST_REPEATS:])]
        if not gaps or now - times[-1] > OVERDUE * max(gaps):
            return None
        since = sum(burst > looked for burst in bursts)
        regular = len(bursts) >= FEWEST_REPEATS and max(gaps) - min(gaps) <= 2 * JITTER_SECS
        regular &= again or gaps[-1] > TICK_SECS
        clock = since >= 2 and abs(gaps[-1] - 1) <= JITTER_SECS
        return "beat" if regular or clock or since + 1 >= FEWEST_REPEATS else None

    def spreads(self, area: Rect, looked: float, now: float, ours: Sequence[Rect] = ()) -> bool:
        """Whether one place after another keeps changing, as live figures or streamed words do.

        A spinner or a clock stays in one place, and a sort changes all places at once.
        Our pointer lights up one place after another too, within `ours`.
        """
        changes = [change for change in self.since(looked) if change.box.overlaps(area)]
        changes = [one for one in changes if not any(box.covers(one.box) for box in ours)]
        places: list[Rect] = []
        first_times = set()
        for change in changes:
            if not any(place.holds(change.box.centre) for place in places[-MOST_NEIGHBOURS:]):
                places.append(change.box.grow(SAME_PLACE))
                first_times.add(round(change.time / ONE_BURST_SECS))
        return len(first_times) >= FEWEST_REPEATS and now - changes[-1].time < TICK_SECS


def _lit_up(area: Rect, change: Change, own: Sequence[OwnChange]) -> bool:
    """What lies in a row that lights up as our pointer passes is not moving by itself."""
    return not (change.expected or area.grow(SAME_PLACE).covers(change.box)) and any(
        one.cause == "hover"
        and 0 <= one.time - change.time < SLOWEST_ANIMATION_SECS
        and one.after.area.covers(change.box)
        for one in own
    )
