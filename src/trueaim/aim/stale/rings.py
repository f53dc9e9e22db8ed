"""Finds the focus and selection rings that have come or gone, which make no difference.

In either picture a ring runs into the words and outlines beside it. In their difference it stands
alone: a thin, closed, convex line round something that has stayed.
"""

import cv2
import numpy as np

from trueaim.aim import ink
from trueaim.aim.geometry import Rect
from trueaim.aim.pixels import Pixels, Sample

THICKEST, SMALLEST_HOLE = 9, 11
_ONE_PIXEL = np.ones((3, 3), np.uint8)


def rings(old: Sample, new: Sample) -> list[Sample]:
    """A mask of each."""
    differs = (cv2.absdiff(old.pixels, new.pixels) > ink.FAINTEST_LINE).view(np.uint8)
    solid = _closed_lines(old, differs)
    dotted = _closed_lines(old, cv2.dilate(differs, _ONE_PIXEL))
    return solid + [ring for ring in dotted if not any(ring.area.overlaps(s.area) for s in solid)]


def _closed_lines(old: Sample, differs: Pixels) -> list[Sample]:
    lines, nesting = cv2.findContours(
        differs, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE, offset=old.area[:2]
    )
    found = []
    for index in np.flatnonzero(nesting[0, :, 3] >= 0).tolist() if lines else ():
        inner, outer = lines[index], lines[nesting[0, index, 3]]
        hole, whole = (Rect(*cv2.boundingRect(line)) for line in (inner, outer))
        if min(hole.size) < SMALLEST_HOLE or not hole.grow(THICKEST).covers(whole):
            continue
        if cv2.contourArea(inner) < 0.9 * cv2.contourArea(cv2.convexHull(inner)):
            continue
        area = whole.grow(1).clip(old.area)
        inside, ring = np.zeros((2, area.height, area.width), np.uint8)
        for mask, outlines in ((inside, [inner]), (ring, [outer, inner])):
            cv2.drawContours(mask, outlines, -1, (1,), cv2.FILLED, offset=(-area.x, -area.y))
        cv2.dilate(ring, _ONE_PIXEL, dst=ring)
        # A letter O has nothing in it, and nor has an empty field that has come or gone.
        stayed = old.crop(area).pixels[inside > cv2.max(ring, differs[area.within(old.area)])]
        if stayed.size and np.ptp(stayed) >= ink.FAINTEST_INK:
            found.append(Sample(area, ring))
    return found
