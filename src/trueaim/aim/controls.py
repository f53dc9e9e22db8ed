"""Finds things that look like controls, from pixels alone."""

from dataclasses import dataclass

import cv2
import numpy as np

from trueaim.aim.geometry import Point, Rect, merge
from trueaim.aim.pixels import Pixels, Sample

EDGE_CONTRAST = 9
LARGEST = (520, 130)
SEARCH = (2 * LARGEST[0], 2 * LARGEST[1] + 100)
TEXT_HANDICAP = 14
"""Plain words are seldom what was meant, so they rank as if this many pixels further off."""


@dataclass(frozen=True)
class Control:
    box: Rect
    label: str
    """`control` for a box or an icon, `text` for words, or an application's own description."""


def find(sample: Sample) -> list[Control]:
    """Boxes, icons and runs of words in a grey sample. Labels inside a box are included."""
    edges = _edges(sample.pixels)
    outlines, nesting = cv2.findContours(edges, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    shapes: list[Rect] = []
    scraps: list[Rect] = []
    for outline, links in zip(outlines, nesting[0] if outlines else (), strict=True):
        box = Rect(*cv2.boundingRect(outline))
        if links[3] >= 0 or box.width > LARGEST[0] or box.height > LARGEST[1]:
            continue
        solid = cv2.contourArea(outline) >= 0.93 * cv2.contourArea(cv2.convexHull(outline))
        # An edge is one pixel wider than its shape on every side.
        box = box.grow(-1).shift(sample.area.x, sample.area.y)
        if box.area:
            slim = min(box.size) < 8 and max(box.size) > 2 * min(box.size)
            (shapes if solid and not slim else scraps).append(box)
    return _gather(shapes, scraps)


def nearest(sample: Sample, point: Point, within: Rect) -> list[Control]:
    """The controls that reach into `within`, the likeliest to have been meant first."""
    found = [control for control in find(sample) if control.box.overlaps(within)]
    boxes = [control.box for control in found if not control.box.holds(point)]
    outer = [c for c in found if not any(box != c.box and box.covers(c.box) for box in boxes)]
    # A card round the point is scenery when there are controls on it.
    inner = [
        c
        for c in outer
        if not any(o is not c and o.label == "control" and c.box.covers(o.box) for o in outer)
    ]
    return sorted(inner, key=lambda c: c.box.distance(point) + TEXT_HANDICAP * (c.label == "text"))


def _edges(grey: Pixels) -> Pixels:
    gradient = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    edges = (gradient >= EDGE_CONTRAST).view(np.uint8)
    # Rules and panel borders would join up everything that touches them.
    across = cv2.morphologyEx(edges, cv2.MORPH_OPEN, np.ones((1, LARGEST[0] + 1), np.uint8))
    down = cv2.morphologyEx(edges, cv2.MORPH_OPEN, np.ones((LARGEST[1] + 1, 1), np.uint8))
    kept: Pixels = cv2.subtract(edges, cv2.max(across, down))
    return kept


def _gather(shapes: list[Rect], scraps: list[Rect]) -> list[Control]:
    """Joins scraps into words. A small shape among them is a letter or a dot, not a control."""
    groups = _lines(scraps)

    def is_letter(shape: Rect) -> bool:
        return any(
            group.grow(3).overlaps(shape)
            and shape.height < group.height
            and not shape.covers(group)
            for group in groups
        )

    letters = [shape for shape in shapes if shape.height < 40 and is_letter(shape)]
    found = [Control(shape, "control") for shape in shapes if shape not in letters]
    for box in _lines(groups + letters):
        found.append(Control(box, "text" if box.width > 1.6 * box.height else "control"))
    return found


def _lines(boxes: list[Rect]) -> list[Rect]:
    spaced = (box.grow(_spacing(box), 0) for box in boxes)
    return [Rect.hull(b for b in boxes if line.covers(b)) for line in merge(spaced, 0)]


def _spacing(box: Rect) -> int:
    """Half the gap that still joins: a word space for words, less for a row of icons."""
    return max(2, min(box.height, 24) // 3) if box.width > 1.6 * box.height else 2
