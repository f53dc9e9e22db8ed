"""Boxes that tell where keys would go: a dialog, a focus ring, the field round a caret."""

import cv2
import numpy as np

from trueaim.aim import ink
from trueaim.aim.geometry import Point, Rect
from trueaim.aim.pixels import Pixels, Sample

SMALLEST = (41, 11)
CORNER = 25
"""The sides of a box with rounded corners end this far apart."""
TALLEST_LINE, WIDEST_CARET = 60, 6
"""In a field of one line, the focus may also select the text or hide a hint."""


def new_boxes(old: Sample, new: Sample, *, bolder: bool) -> list[Rect]:
    """Boxes that have been drawn, or if `bolder` also those that have been strengthened.

    A backdrop counts as one over the whole area.
    """
    differs = (cv2.absdiff(old.pixels, new.pixels) > 4).view(np.uint8)
    if cv2.countNonZero(differs) > 0.6 * new.area.area:
        return [new.area]
    area = Rect(*cv2.boundingRect(differs)).shift(*new.area[:2])
    if area.width < SMALLEST[0] or area.height < SMALLEST[1]:
        return []
    old, new = old.crop(area.grow(2)), new.crop(area.grow(2))
    down, across = (
        (cv2.subtract(now, was) >= ink.FAINTEST_LINE) & (bolder | (was < 2))
        for was, now in zip(ink.steps(old.pixels), ink.steps(new.pixels), strict=True)
    )
    rules, uprights = ink.runs(down, SMALLEST[0], 1), ink.runs(across, 1, SMALLEST[1])
    lines = cv2.max(rules, uprights)
    joined = cv2.dilate(lines, np.ones((CORNER, CORNER), np.uint8))
    found = []
    for x, y, width, height in ink.pieces(joined):
        inside = np.s_[y : y + height, x : x + width]
        box = Rect(*cv2.boundingRect(lines[inside]))
        rows = np.flatnonzero(rules[inside].any(axis=1))
        # An underline with letters standing on it has no top.
        if len(rows) and np.ptp(rows) >= SMALLEST[1] and uprights[inside].any():
            found.append(box.shift(x + new.area.x, y + new.area.y))
    return found


def is_panel(box: Rect, old: Sample, new: Sample) -> bool:
    """Whether a new box is a dialog or a menu. A focus ring brings nothing but a caret."""
    if box.height <= TALLEST_LINE:
        return False
    inside = box.grow(-CORNER // 3)
    differs = cv2.absdiff(old.crop(inside).pixels, new.crop(inside).pixels) > 4
    # The rings of two fields, one fading and one coming, make a tall box with only lines across it.
    upright = ink.runs(differs, 1, 5)
    if np.count_nonzero(upright.any(axis=0)) <= WIDEST_CARET:
        return False
    # A window that becomes active draws its buttons more boldly, round the same words.
    words = ink.phrases(new.crop(box))
    return box == new.area or not words or not all(ink.stays(one, new, old) for one in words)


def share_a_field(picture: Sample, point: Point, caret: Rect) -> bool:
    """Whether the point is in the box round the caret, and that box holds no other."""
    down, across = (step >= ink.FAINTEST_LINE for step in ink.steps(picture.pixels))
    rules = ink.runs(down, SMALLEST[0], 1)
    # No letter is taller than the caret, and a field's side is.
    sides = ink.runs(across, 1, (caret.height + 1) | 1)
    sides[caret.grow(2).within(picture.area)] = 0
    x, y = caret.centre.x - picture.area.x, caret.centre.y - picture.area.y

    def span(walls: Pixels, at: int) -> tuple[int, int]:
        found = np.flatnonzero(walls)
        return int(found[found <= at].max(initial=0)), int(
            found[found > at].min(initial=len(walls))
        )

    left, right = span(sides[y], x)
    top, bottom = span(rules[:, x : x + 8].max(axis=1), y)
    field = Rect.between(left, top, right, bottom).shift(*picture.area[:2])
    same_line = abs(point.y - caret.centre.y) <= caret.height
    return field.holds(point) and (
        same_line or not rules[field.grow(-4).within(picture.area)].any()
    )
