"""A sparse sample of a frame's colours. Whole frames are kept only in grey."""

from dataclasses import dataclass

import cv2
import numpy as np

from trueaim.aim.frames import Size
from trueaim.aim.geometry import Point, Rect
from trueaim.aim.pixels import Pixels, Sample

STRIDE = 7
SAME_GREY, OTHER_HUE = 3, 12


@dataclass(frozen=True)
class Tints:
    region: Rect
    size: Size
    """Of the image that was sampled."""
    colours: Pixels

    @classmethod
    def of(cls, image: Pixels, region: Rect) -> "Tints":
        """`image` is an RGB picture of `region`, at any size."""
        height, width = image.shape[:2]
        rows, columns = (np.arange(0, length, STRIDE) for length in (height, width))
        return cls(region, (width, height), image.take(rows, 0).take(columns, 1))

    def other_hue(self, now: Sample) -> bool:
        """Whether the middle of `now` has another colour than it had, of the same grey."""
        axes = zip(now.area.centre, self.region[:2], self.region.size, self.size, strict=True)
        (column, x), (row, y) = (_nearest_sample(*axis) for axis in axes)
        patch = Point(x, y).around(3, 3)
        if not now.area.grow(-1).covers(patch):
            return False
        was = self.colours[row, column]
        both = np.array([[was, now.crop(patch).pixels.mean((0, 1))[2::-1]]], np.uint8)
        grey, *hues = np.ptp(cv2.cvtColor(both, cv2.COLOR_RGB2YCrCb)[0], axis=0)
        return bool(grey <= SAME_GREY and max(hues) > OTHER_HUE)


def _nearest_sample(wanted: int, start: int, extent: int, length: int) -> tuple[int, int]:
    """Its index, and its place on the screen. An image of `length` pixels shows the `extent`."""
    index = round((wanted - start) * length / extent / STRIDE)
    index = max(0, min(index, (length - 1) // STRIDE))
    return index, start + int((index * STRIDE + 0.5) * extent / length)
