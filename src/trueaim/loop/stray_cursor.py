"""Finds where a cursor lay, on a platform that draws it into frames and does not say where.

That is unknown before our first move, and after a person has moved it. It shows by leaving.
"""

from collections import deque
from collections.abc import Iterable

import cv2

from trueaim.aim import ink
from trueaim.aim.geometry import Point, Rect, merge
from trueaim.aim.pixels import Screen
from trueaim.capture import Capture
from trueaim.system import uncovered
from trueaim.verdict.evidence import Move

BOLD = 96
"""On any paper, part of a black and white cursor differs by more. A hover's tint does not."""
GAP = 8


class StrayCursor:
    def __init__(self, capture: Capture) -> None:
        self._cursor_at = capture.cursor_at
        self._found: deque[tuple[float, Point]] = deque(maxlen=16)

    def follow(self, move: Move, after: Screen, changed: Iterable[Rect]) -> None:
        """Call once a move has shown. Its origin is its point if we did not know it."""
        if not (arrived := self._cursor_at(move.point)):
            return

        def bold(areas: Iterable[Rect]) -> list[Rect]:
            return merge((box for area in areas for box in _bold(move.before, after, area)), GAP)

        expected = self._cursor_at(move.origin)
        if not bold([arrived]) or (expected and bold(uncovered([expected], [arrived]))):
            return
        if move.origin == move.point:  # It may have lain under its new place.
            self._found.append((move.time, move.point))
        left = [box for box in bold(uncovered(list(changed), [arrived])) if self._is_cursor(box)]
        if len(left) == 1:
            self._found.append((move.time, left[0].centre))

    def places(self, frame_time: float) -> list[Point]:
        """Where a frame of that time may show it."""
        return [point for time, point in self._found if time >= frame_time]

    def _is_cursor(self, box: Rect) -> bool:
        reach = self._cursor_at(box.centre)
        return bool(reach and reach.covers(box))


def _bold(before: Screen, after: Screen, area: Rect) -> list[Rect]:
    old, new = before.crop(area), after.crop(area)
    if not old.area.area:
        return []
    differs = cv2.absdiff(old.grey().pixels, new.grey().pixels) > BOLD
    return [Rect(*box).shift(*old.area[:2]) for box in ink.pieces(differs.view("uint8"))]
