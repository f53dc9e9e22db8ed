"""Learns what moves by itself, and says whether a new change is more of the same.

Every change that no action of ours caused is kept as a *sighting*: a time and a box. A new change
is motion when it fits earlier sightings in place and size, and comes when they lead us to expect:

- a *run* (spinner, video, progress bar) goes on without a pause longer than its own pace;
- a *beat* (clock, blinking light) comes back after the same interval as before.

Something that changed once or twice, such as a page that loaded, predicts nothing.
"""

from collections import deque
from typing import NamedTuple

import numpy as np

from trueaim.aim.change import Patch
from trueaim.aim.geometry import Point, Rect, merge
from trueaim.aim.pixels import Pixels

MEMORY_SECS = 25.0
MOST_SIGHTINGS = 3000
LEARNING_SECS = 1.15
"""Long enough to see a clock tick and a spinner go round. Younger runs may be transitions."""
LONGEST_TRANSITION_SECS = 1.5
BURST_GAP_SECS = 0.15
SLOWEST_RUN_SECS = 0.45
BEAT_TOLERANCE_SECS = 0.12
TOUCH = 3
NEIGHBOURHOOD = 48

_SIGHTING = np.dtype(
    [(name, "f8") for name in ("time", "left", "top", "right", "bottom", "weight")]
    + [(name, "f8") for name in ("born", "steps", "gap", "pace")]
)


class _Run(NamedTuple):
    """When a run began, its steps so far, its last gap, and the shorter of its last two gaps."""

    born: float
    steps: int = 1
    gap: float = 0.0
    pace: float = 0.0


class Motion:
    def __init__(self, started: float) -> None:
        self._started = started
        self._log = np.zeros(MOST_SIGHTINGS, _SIGHTING)
        self._log["time"] = -np.inf
        self._next = 0
        self._caret: tuple[Rect, float] | None = None
        self._redrawn: deque[tuple[Rect, float]] = deque(maxlen=32)

    def sort(
        self, patches: list[Patch], since: float, now: float, *, learn: bool
    ) -> tuple[list[Rect], list[Rect]]:
        """Parts changes made between `since` and `now` into known motion and the rest.

        With `learn`, no action of ours is under way, so the rest are remembered as well.
        """
        judged = {p: self._judge(p, since, now) for p in patches if not p.caret}
        ticks = [patch.box for patch, (known, run) in judged.items() if known and _is_tick(run)]
        moving, unexplained = self._sort_carets([p for p in patches if p.caret], now)
        for patch, (known, run) in judged.items():
            box = patch.box
            # A clock's tens digit has not changed before, but changes with the units beside it.
            known = known or any(same_line(tick, box) for tick in ticks)
            (moving if known else unexplained).append(box)
            if known or learn:
                self._note(patch, now, run)
        return moving, unexplained

    def remember(self, box: Rect, time: float) -> None:
        self._note(Patch(box, box.area), time, _Run(time))

    def credit(self, box: Rect, now: float) -> None:
        """Records an effect of our input, and forgets that the place seemed to move by itself."""
        log = self._log
        alike = _longer_side(log) * 4 >= max(box.size)
        # Regular input, such as typing in a field and clearing it, must not be learned as a clock.
        ours = (alike & (log["steps"] < 8)) | (_is_slow(log) & _touching(log, box, 0))
        log["time"][self._near(box, TOUCH, now) & ours] = -np.inf
        self._redrawn.append((box, now))

    def restart(self, pointers: list[Point], now: float) -> None:
        """The pointer is about to move. Its hover effects are no part of earlier runs."""
        log = self._log
        ended = self._unproven(now) & (log["time"] < now - BURST_GAP_SECS)
        for pointer in pointers:
            there = ended & _touching(log, Rect(*pointer, 1, 1), TOUCH)
            log["born"][there], log["steps"][there] = now, 1

    def transitions_end(self, now: float, pointers: list[Point]) -> float:
        """When the young runs, such as a hover fade, can be called over if they add no step."""
        log = self._log
        young = log[(log["time"] > now - 3 * BURST_GAP_SECS) & self._young()]
        ends = young["time"] + np.maximum(2.5 * young["gap"], 0.06)
        for index in np.argsort(-ends)[:12]:
            box = _box(young[index])
            if any(map(box.holds, pointers)) or not self.busy_near(box, now):
                return float(ends[index])
        return -np.inf

    def forget_transitions(self, since: float, now: float, pointers: list[Point]) -> None:
        """Forgets short animations such as fades, so that a real effect there is not ignored."""
        log = self._log
        young = self._unproven(now)
        log["steps"][young] = 1
        for index in np.flatnonzero(young & (log["time"] >= since)):
            box = _box(log[index])
            if any(map(box.holds, pointers)) or not self.busy_near(box, now):
                log["time"][index] = -np.inf

    def moving(self, area: Rect, now: float) -> list[Rect]:
        """The parts of `area` that are known to be in motion."""
        log = self._log
        settled_in = log["time"] - log["born"] >= LEARNING_SECS / 2
        live = now - log["time"] <= np.maximum(2.5 * log["gap"], LEARNING_SECS)
        rows = log[_touching(log, area, 0) & settled_in & live & (log["steps"] >= 3)]
        if not len(rows) or now - rows["time"].max() > 2.5 * rows["gap"].max() + BURST_GAP_SECS:
            return []
        return merge({_box(row) for row in rows}, 2 * TOUCH)

    def running(self, area: Rect, since: float) -> bool:
        """Whether a run, not a mere tick, has taken a step in `area` since then."""
        log = self._log
        quick = (log["steps"] >= 3) & (log["pace"] <= SLOWEST_RUN_SECS)
        return bool((_touching(log, area, 0) & quick & (log["time"] >= since)).any())

    def stalled(self, since: float, now: float) -> list[Rect]:
        """The area of each long animation that was running at `since`, and has stopped."""
        log = self._log[self._log["time"] > since - LEARNING_SECS]
        lasting = (log["steps"] >= 5) & (since - log["born"] >= LONGEST_TRANSITION_SECS)
        going = (log["pace"] <= SLOWEST_RUN_SECS) & (log["time"] > since - 1.3 * log["gap"] - 0.1)
        runs = (log[log["born"] == born] for born in np.unique(log["born"][lasting & going]))
        extents = []
        for run in runs:
            silent_since = now - 1.3 * run["gap"].max() - 0.1
            for extent in merge(set(map(_box, run)), NEIGHBOURHOOD):
                if log["time"][_touching(log, extent, NEIGHBOURHOOD)].max() < silent_since:
                    extents.append(extent)
        return extents

    def field_round(self, box: Rect, now: float, *, margin: bool) -> Rect | None:
        """Where `box` lies among words that keep changing, as live figures or streamed text do.

        With `margin`, it may lie in a row or column at the edge that has not changed yet.
        """
        log = self._log
        height = log["bottom"] - log["top"]
        alike = (height < 2 * box.height) & (box.height < 2 * height) & (height <= 48)
        ticked = _is_slow(log) & (log["time"] > now - 6)
        similar = log[self._near(box, 12 * NEIGHBOURHOOD, now) & alike & ticked]
        times = _burst_starts(similar["time"], 0.05)
        if len(times) < 4 or now - times[-1] > 1.6:
            return None
        words = merge(map(_box, similar[-100:]), 2)
        # Far-apart clocks are not one table.
        for field in merge((word.grow(8 * box.height, 4 * box.height) for word in words), 0):
            known = list(filter(field.covers, words))
            beside = field if margin else Rect.hull(known).grow(box.height + 2)
            if len(known) >= 4 and beside.overlaps(box):
                return field
        return None

    def busy_near(self, box: Rect, now: float) -> bool:
        """Whether things of about this size have been changing round here without a break."""
        near = self._near(box, NEIGHBOURHOOD, now)
        times = self._log["time"][near]
        times = np.unique([now - LEARNING_SECS, *times[times > now - LEARNING_SECS], now])
        lasting = (self._log["born"][near & (self._log["time"] > now - 0.3)] < now - 1).any()
        return bool(lasting or np.diff(times).max() <= 0.3)

    def unfamiliar(self, box: Rect, now: float) -> bool:
        """Whether this spot has been still too briefly to rule out a clock."""
        since = now - LEARNING_SECS - BEAT_TOLERANCE_SECS
        return (
            self._started > since
            or bool((_touching(self._log, box, TOUCH) & (self._log["time"] > since)).any())
            or any(t > since and b.covers(box) and b.area > 8 * box.area for b, t in self._redrawn)
        )

    def a_second_after(self, box: Rect, now: float) -> bool:
        """Whether something like this changed here one second ago, as a clock would have."""
        times = self._log["time"][self._near(box, TOUCH, now)]
        return bool((abs(now - 1 - times) <= BEAT_TOLERANCE_SECS).any())

    def ticks(self, box: Rect, now: float) -> bool:
        """Whether this spot has changed in three separate bursts, or in two a second apart."""
        gaps = np.diff(_burst_starts(self._log["time"][self._near(box, TOUCH, now)]))
        return len(gaps) >= 2 or bool((abs(gaps - 1) <= BEAT_TOLERANCE_SECS).any())

    def _judge(self, patch: Patch, since: float, now: float) -> tuple[bool, _Run]:
        similar = self._log[self._near(patch.box, TOUCH, now)]
        # A selection's moving outline does not explain changes inside it.
        similar = similar[~_hollow(similar) | (_longer_side(similar) < 1.5 * max(patch.box.size))]
        if not len(similar) or not _fits(patch.box, similar):
            return False, _Run(now)
        last = similar[similar["time"] == similar["time"].max()]
        # Far more pixels changed than in any earlier step. A run's first paint is not a step.
        if patch.weight > 400 + 10 * np.append(similar[similar["steps"] > 1], last)["weight"].max():
            return False, _Run(now)
        parent = last[last["steps"].argmax()]
        gap, steps = now - parent["time"], int(parent["steps"])
        pace = min(gap, parent["gap"]) if steps > 1 else gap
        # A busy machine drops frames, so a run that has lasted is allowed a stall.
        lasting = steps >= 8 and parent["time"] - parent["born"] >= LEARNING_SECS / 2
        slack = SLOWEST_RUN_SECS if lasting else 0.07
        unbroken = since - parent["time"] <= 2.5 * parent["pace"] + slack
        if steps >= 3 and unbroken and parent["pace"] <= SLOWEST_RUN_SECS:
            return True, _Run(parent["born"], steps + 1, gap, pace)
        if _on_beat(similar["time"], now):
            return True, _Run(similar["born"].min(), max(3, steps + 1), gap, pace)
        if gap > LEARNING_SECS or (steps > 1 and not unbroken):
            return False, _Run(now)
        if steps > 1 and gap < parent["gap"] / 4:
            return False, _Run(parent["time"], 2, gap, gap)
        return False, _Run(parent["born"], steps + 1, gap, pace)

    def _sort_carets(self, carets: list[Patch], now: float) -> tuple[list[Rect], list[Rect]]:
        """A caret that reappears in the same place is blinking. In a new place it has moved."""
        blinks: list[Rect] = []
        moves: list[Rect] = []
        for patch in sorted(carets, key=lambda patch: patch.caret == "on"):
            known = (
                self._caret and now - self._caret[1] < 1.5 and self._caret[0].overlaps(patch.box)
            )
            # Before one whole blink has been watched, an unknown caret may just have been dark.
            unseen = self._caret is None and now - self._started < 0.7
            (blinks if known or unseen or patch.caret == "off" else moves).append(patch.box)
            self._caret = patch.box, now
        return blinks, moves

    def _note(self, patch: Patch, time: float, run: _Run) -> None:
        box = patch.box
        self._log[self._next] = (time, box.x, box.y, box.right, box.bottom, patch.weight, *run)
        self._next = (self._next + 1) % len(self._log)

    def _near(self, box: Rect, gap: int, now: float) -> Pixels:
        """Sightings close to `box`, except those far larger than it."""
        log = self._log
        comparable = _longer_side(log) <= max(8 * max(box.size), 64)
        recent = (log["time"] > now - MEMORY_SECS) & (log["time"] < now)
        near: Pixels = _touching(log, box, gap) & comparable & recent
        return near

    def _unproven(self, now: float) -> Pixels:
        """Recent sightings whose run has not lasted long enough to be believed."""
        log = self._log
        recent = log["time"] > now - 2 * LEARNING_SECS
        proven = log["born"][recent & (log["time"] - log["born"] >= LEARNING_SECS)]
        unproven: Pixels = recent & ~np.isin(log["born"], proven)
        return unproven

    def _young(self) -> Pixels:
        log = self._log
        young: Pixels = (log["time"] - log["born"] < LEARNING_SECS) & (log["steps"] > 1)
        young &= log["gap"] <= BURST_GAP_SECS
        return young


def same_line(tick: Rect, box: Rect) -> bool:
    """Whether `box` could be other characters in the short line of text that holds `tick`."""
    line = tick.grow(8 * tick.height, max(4, tick.height // 2))
    return tick.height <= 96 and line.covers(box)


def _is_tick(run: _Run) -> bool:
    return run.gap > SLOWEST_RUN_SECS


def _is_slow(log: Pixels) -> Pixels:
    """Sightings that are not frames of a smooth animation."""
    slow: Pixels = (log["steps"] == 1) | (log["pace"] > BURST_GAP_SECS)
    return slow


def _touching(log: Pixels, box: Rect, gap: int) -> Pixels:
    across = (log["left"] < box.right + gap) & (log["right"] > box.x - gap)
    touching: Pixels = across & (log["top"] < box.bottom + gap) & (log["bottom"] > box.y - gap)
    return touching


def _longer_side(log: Pixels) -> Pixels:
    longer: Pixels = np.maximum(log["right"] - log["left"], log["bottom"] - log["top"])
    return longer


def _hollow(log: Pixels) -> Pixels:
    area = (log["right"] - log["left"]) * (log["bottom"] - log["top"])
    hollow: Pixels = (area > 10_000) & (log["weight"] < 0.05 * area)
    return hollow


def _box(row: np.void) -> Rect:
    return Rect.between(int(row["left"]), int(row["top"]), int(row["right"]), int(row["bottom"]))


def _fits(box: Rect, similar: Pixels) -> bool:
    """Whether `box` stays in the area that these sightings covered, give or take one step."""
    extent = Rect.between(
        int(similar["left"].min()), int(similar["top"].min()),
        int(similar["right"].max()), int(similar["bottom"].max()),
    )  # fmt: skip
    longest = int(_longer_side(similar).max())
    if same_line(extent, box) and box.height <= extent.height + 4 and box.width <= 8 * longest:
        return True
    if not extent.grow(min(NEIGHBOURHOOD, max(8, longest))).covers(box):
        return False
    if max(box.size) <= 1.5 * longest + 8:
        return True
    # Two spinners in opposite corners do not account for the page between them.
    painted = np.zeros((box.height // 4 + 1, box.width // 4 + 1), bool)
    for row in similar[-200:]:
        x, y, width, height = _box(row).clip(box).shift(-box.x, -box.y)
        painted[y // 4 : (y + height) // 4 + 1, x // 4 : (x + width) // 4 + 1] = True
    return bool(painted.mean() >= 0.3)


def _burst_starts(times: Pixels, gap: float = BURST_GAP_SECS) -> Pixels:
    ordered = np.unique(times)
    starts: Pixels = ordered[np.diff(ordered, prepend=-np.inf) > gap]
    return starts


def _on_beat(times: Pixels, now: float) -> bool:
    intervals = np.diff(_burst_starts(np.append(times, now)))[-6:]
    if len(intervals) < 2:
        return False
    earlier, latest = intervals[:-1], intervals[-1]
    alike = abs(earlier[-3:] - latest) <= min(BEAT_TOLERANCE_SECS, 0.03 + 0.1 * latest)
    # A loading page can paint three times at even steps, so a quick beat needs one more.
    if alike.sum() >= (1 if latest > SLOWEST_RUN_SECS else 2):
        return True
    erratic = len(earlier) >= 3 and np.ptp(earlier) > BURST_GAP_SECS and earlier.max() <= 1.5
    return bool(erratic and latest <= 1.5 * earlier.max())
