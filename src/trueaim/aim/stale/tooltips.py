"""Finds the tooltips that have come or gone, where no platform tells of them.

A tooltip is a small box with words in it, beside the pointer, that only one picture shows.
"""

import cv2
import numpy as np

from trueaim.aim import ink
from trueaim.aim.geometry import Point, Rect
from trueaim.aim.pixels import Sample

REACH = 60
SMALLEST, LARGEST = (24, 16), (640, 240)
SHADOW = 4


def tooltips(
    showing: Sample, without: Sample, pointer: Point, most_phrases: int = 40
) -> list[Rect]:
    """Those in `showing`, a picture made with the pointer there."""
    area = pointer.around(1, 1).grow(*LARGEST).clip(showing.area).clip(without.area)
    if not area.area:
        return []
    difference = cv2.absdiff(showing.crop(area).pixels, without.crop(area).pixels)
    found = set()
    # At the lower level a pale one is whole. At the higher, it stands apart from a hover's tint.
    for level in (ink.FAINTEST_LINE, 3 * ink.FAINTEST_INK):
        over = (difference > level).view(np.uint8)
        closed = cv2.morphologyEx(over, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
        # A filled one is parted from the rings and words that touch it.
        outlines = (
            outline
            for mask in (closed, ink.runs(closed, 15, 15))
            for outline in cv2.findContours(
                mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE, offset=area[:2]
            )[0]
        )
        for outline in outlines:
            box = Rect(*cv2.boundingRect(outline))
            fits = all(a <= n <= b for a, n, b in zip(SMALLEST, box.size, LARGEST, strict=True))
            beside = 0 < box.distance(pointer) < REACH
            if fits and beside and cv2.contourArea(outline) > 0.85 * box.area:
                found.add(box)
    drawn = (box for box in found if _sides(box, showing) > _sides(box, without) + box.height // 2)
    return [
        box.grow(SHADOW) for box in drawn if 0 < _own_phrases(box, showing, without) <= most_phrases
    ]


def _own_phrases(box: Rect, showing: Sample, without: Sample) -> int:
    """None for a highlight, which leaves the words as they were."""
    words = list(filter(box.grow(-2, 0).covers, ink.phrases(showing.crop(box))))
    return 0 if any(ink.stays(phrase, showing, without) for phrase in words) else len(words)


def _sides(box: Rect, picture: Sample) -> int:
    """The rows in which the picture has an edge at both ends of the box."""
    ends = (Rect(x - SHADOW, box.y, 2 * SHADOW, box.height) for x in (box.x, box.right))
    left, right = (np.ptp(picture.crop(end).pixels, axis=1) >= ink.FAINTEST_LINE for end in ends)
    return int(np.count_nonzero(left & right))
