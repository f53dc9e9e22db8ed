"""Tells a hover effect from the effect of a press."""

from collections.abc import Callable
from dataclasses import dataclass

from trueaim.aim import ink
from trueaim.aim.change import changed_pixels, is_plaque
from trueaim.aim.geometry import Point, Rect
from trueaim.aim.pixels import Screen
from trueaim.capture.mirror import Mirror
from trueaim.clock import Clock
from trueaim.loop.judging import tooltips
from trueaim.verdict.motion import BURST_GAP_SECS

HOVER_SECS = 1.5
"""Every hover effect has begun by this long after the pointer came."""


@dataclass(frozen=True)
class Arrival:
    """How the pointer came to where it is."""

    origin: Point
    point: Point
    time: float
    before: Screen


class Hover:
    """Make one once the input is sent. `pressed_on` is the screen just before it."""

    def __init__(
        self,
        arrival: Arrival,
        pressed_on: Screen,
        mirror: Mirror,
        clock: Clock,
        move: Callable[[Point], None],
    ) -> None:
        self.arrival, self._pressed_on = arrival, pressed_on
        self._mirror, self._clock, self._move = mirror, clock, move
        self._fresh = clock.now() - arrival.time < HOVER_SECS

    def may_explain(self, box: Rect, *, slow: bool, gradual: bool) -> bool:
        """`slow`: it did not follow the press at once. `gradual`: it came in several steps."""
        if not self._fresh or box.area > 400_000:
            return False
        point, live = self.arrival.point, self._mirror.live
        ends = point, self.arrival.origin
        underline = box.grow(0, 20 if box.height <= 3 else 0)
        if underline.holds(point):
            faint = not changed_pixels(self._pressed_on, live, box, noise=16)
            unhurried = slow or gradual or (faint and self._began_on_arrival(box))
            return unhurried and (not box.holds(point) or self._recoloured(box))
        if underline.holds(self.arrival.origin):
            # A busy application may undraw the previous hover only when it handles the press.
            return slow or gradual or self._recoloured(box)
        if box.width > tooltips.WIDEST or box.height > tooltips.TALLEST:
            return False
        plaque = is_plaque(self._pressed_on, live, box)
        if min(map(box.distance, ends)) > tooltips.TALLEST:
            return slow and (gradual or plaque)  # Such as a browser's status bubble.
        # A tooltip's own delay may run out just after the press.
        return slow or plaque

    def test(self, boxes: list[Rect], latest: float) -> list[Rect]:
        """The boxes that go when the pointer leaves. The last of them came at `latest`."""
        arrival, hovered = self.arrival, self._mirror.snapshot()
        patience = min(max(latest - arrival.time, 0.0), 0.7) + 0.15
        # The control that the pointer came from may have been half faded in, so no earlier
        # screen shows its hover. Any change there counts.
        left = [box for box in boxes if box.holds(arrival.origin) and self._began_on_arrival(box)]
        left = list(filter(self._recoloured, left))
        self._move(arrival.origin)
        try:
            gone = self._await_any([arrival.before, self._pressed_on], boxes, patience)
            gone += [box for box in left if changed_pixels(hovered, self._mirror.live, box)]
        finally:
            self._move(arrival.point)
        self._await_any([hovered], boxes, patience)
        return gone

    def _await_any(self, screens: list[Screen], boxes: list[Rect], patience: float) -> list[Rect]:
        """Waits for each box to look as it does in one of `screens`. Returns those that do."""
        began = self._clock.now()
        deadline = began + patience
        while True:
            live = self._mirror.live
            same = [b for b in boxes if any(not changed_pixels(s, live, b) for s in screens)]
            if len(same) == len(boxes) or self._clock.now() >= deadline:
                return same
            seen = self._mirror.until(deadline, learn=False)
            if any(box.overlaps(change) for box in boxes for change in seen.unexplained):
                deadline = min(max(deadline, seen.time + BURST_GAP_SECS), began + HOVER_SECS)

    def _began_on_arrival(self, box: Rect) -> bool:
        return changed_pixels(self.arrival.before, self._pressed_on, box, noise=0) > 0

    def _recoloured(self, box: Rect) -> bool:
        face = box.grow(-min(6, box.width // 4), -min(6, box.height // 4))
        return ink.same(
            *(s.crop(face).grey().pixels for s in (self._pressed_on, self._mirror.live))
        )
