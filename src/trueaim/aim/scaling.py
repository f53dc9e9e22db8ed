"""Turns a capture into the RGB image that a model sees."""

import cv2
import numpy as np

from trueaim.aim import parallel
from trueaim.aim.frames import Size
from trueaim.aim.pixels import Pixels

BAND_ROWS = 108
"""Few enough that a band's intermediate results stay in the processor's cache."""


def render(capture: Pixels, size: Size) -> Pixels:
    """Shrinks by area averaging, and magnifies by whole factors into sharp blocks."""
    height, width = capture.shape[:2]
    if size[0] >= width and size[1] >= height:
        method = cv2.INTER_LINEAR if size[0] % width else cv2.INTER_NEAREST_EXACT
        rgb = cv2.cvtColor(capture, cv2.COLOR_BGRA2RGB)
        return cv2.resize(rgb, size, interpolation=method)
    for thirds in (1, 2):
        if (3 * size[0], 3 * size[1]) == (thirds * width, thirds * height):
            return _to_thirds(capture, thirds)
    return cv2.cvtColor(cv2.resize(capture, size, interpolation=cv2.INTER_AREA), cv2.COLOR_BGRA2RGB)


def _to_thirds(capture: Pixels, thirds: int) -> Pixels:
    """Area averaging for 4K and 1080p, whose ratios miss OpenCV's vectorised path."""
    height, width = capture.shape[:2]
    image = np.empty((height * thirds // 3, width * thirds // 3, 3), np.uint8)

    def shrink(top: int) -> None:
        band = capture[top : top + BAND_ROWS]
        for phase, rows in enumerate(_average(band[0::3], band[1::3], band[2::3], thirds)):
            # Read as one 32-bit value a pixel, every third column splits off like a channel.
            columns = cv2.split(rows.view(np.int32).reshape(len(rows), -1, 3))
            first, middle, last = (column.view(np.uint8) for column in columns)
            parts = [part.view(np.int32) for part in _average(first, middle, last, thirds)]
            small = cv2.merge(parts).view(np.uint8).reshape(len(rows), -1, 4)
            into = image[top * thirds // 3 + phase :: thirds][: len(rows)]
            cv2.cvtColor(small, cv2.COLOR_BGRA2RGB, dst=into)

    parallel.each(shrink, range(0, height, BAND_ROWS))
    return image


def _average(first: Pixels, middle: Pixels, last: Pixels, count: int) -> list[Pixels]:
    """Three lines of pixels as `count` lines, each weighted by the area that it covers."""
    if count == 1:
        ends = cv2.addWeighted(first, 1 / 2, last, 1 / 2, 0)
        return [cv2.addWeighted(ends, 2 / 3, middle, 1 / 3, 0)]
    return [cv2.addWeighted(end, 2 / 3, middle, 1 / 3, 0) for end in (first, last)]
