"""Finds where two pictures differ. Comparison is exact and at full resolution."""

from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from trueaim.aim.geometry import Rect
from trueaim.aim.pixels import Pixels, Sample, Screen

TILE = 8
MOST_PATCHES = 48
FINE_SIDE = 320
"""Groups of tiles up to this size are split pixel by pixel, to part an effect from a spinner."""
NOISE = 2
"""Repainting the same edge can move a colour by this many levels."""


@dataclass(frozen=True)
class Patch:
    """One connected change between two looks at the screen."""

    box: Rect
    weight: int
    """About how many of the box's pixels changed."""
    caret: Literal["on", "off"] | None = None


def patches(old: Sample, new: Sample) -> list[Patch]:
    return [
        Patch(box, _weight(old, new, box), _caret(old, new, box)) for box in changed_boxes(old, new)
    ]


def _weight(old: Sample, new: Sample, box: Rect) -> int:
    step = 1 + box.height // 100
    was, now = (_words(sample.crop(box).pixels)[::step] for sample in (old, new))
    return step * int(np.count_nonzero(was != now))


def changed_boxes(old: Sample, new: Sample) -> list[Rect]:
    height, width = new.pixels.shape[:2]
    mask = np.zeros((-(-height // TILE) * TILE, -(-width // TILE) * TILE), np.uint8)
    np.not_equal(_words(old.pixels), _words(new.pixels), out=mask.view(bool)[:height, :width])
    by_tile = mask.view(np.uint64).reshape(-1, TILE, mask.shape[1] // TILE)
    tiles = (np.bitwise_or.reduce(by_tile, axis=1) != 0).view(np.uint8)
    if not tiles.any():
        return []
    reach = 1
    while len(groups := _components(tiles, reach)) > MOST_PATCHES:
        reach *= 3
    whole = Rect(0, 0, width, height)
    boxes = []
    for group in groups:
        rough = Rect(*(side * TILE for side in group)).clip(whole)
        inside = mask[rough.within(whole)]
        parts = _components(inside, 3) if max(inside.shape) <= FINE_SIDE else []
        if not 1 < len(parts) <= 8:
            parts = [Rect(*cv2.boundingRect(inside))]
        boxes += [part.shift(new.area.x + rough.x, new.area.y + rough.y) for part in parts]
    return boxes


def changed_pixels(before: Screen, after: Screen, box: Rect, noise: int = NOISE) -> int:
    """How many pixels in `box` differ by more than repainting explains."""
    if not box.area:
        return 0
    old, new = before.crop(box).pixels, after.crop(box).pixels
    # A large change is estimated from some of its rows; "none" is always exact.
    step = 1 + box.area // 500_000
    return (step > 1 and step * _count(old[::step], new[::step], noise)) or _count(old, new, noise)


def is_plaque(before: Screen, after: Screen, box: Rect) -> bool:
    """Whether a filled box came or went, of the size of a line or two of text."""
    shaped = box.width > 1.5 * box.height and 14 <= box.height <= 72
    return shaped and changed_pixels(before, after, box) > 0.6 * box.area


def _count(old: Pixels, new: Pixels, noise: int) -> int:
    same = cv2.inRange(cv2.absdiff(old, new), np.zeros(4), np.array([noise, noise, noise, 255.0]))
    return same.size - cv2.countNonZero(same)


def _words(pixels: Pixels) -> Pixels:
    return pixels.view(np.uint32)[..., 0]


def _components(mask: Pixels, reach: int) -> list[Rect]:
    """Tight boxes round the groups of set cells, joining those fewer than `reach` cells apart."""
    joined = cv2.dilate(mask, np.ones((reach, reach), np.uint8))
    outlines, nesting = cv2.findContours(joined, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    # Holes are left out, but not what lies in them: a selection's moving outline hides nothing.
    outer = (outline for index, outline in enumerate(outlines) if nesting[0, index, 3] < 0)
    boxes = []
    for x, y, width, height in map(cv2.boundingRect, outer):
        boxes.append(Rect(*cv2.boundingRect(mask[y : y + height, x : x + width])).shift(x, y))
    return boxes


def _caret(old: Sample, new: Sample, box: Rect) -> Literal["on", "off"] | None:
    """Whether a thin upright bar came or went. The edge of a growing progress bar is neither."""
    if not (9 <= box.height <= 80 and box.width <= max(2, box.height // 9 + 1)):
        return None
    around = box.grow(1, 0)
    if not new.area.covers(around):
        return None

    def standing_out(sample: Sample) -> float:
        columns = np.median(sample.crop(around).grey().pixels, axis=0)
        sides, bar = columns[[0, -1]], columns[1:-1]
        return float(max(sides.min() - bar.min(), bar.max() - sides.max()))

    was, now = standing_out(old), standing_out(new)
    if max(was, now) < 8:
        return None
    return "on" if now > was else "off"
