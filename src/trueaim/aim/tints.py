"""A sparse sample of a frame's colours. Whole frames are kept only in grey."""

from dataclasses import dataclass

import cv2
import numpy as np

from trueaim.aim.geometry import Point, Rect
from trueaim.aim.pixels import Pixels, Sample

STRIDE = 7
SAME_GREY, OTHER_HUE = 3, 12


@dataclass(frozen=True)
class Tints:
    region: Rect
    scale: float
    """Image pixels per screen pixel."""
    colours: Pixels

    @classmethod
    def of(cls, image: Pixels, region: Rect) -> "Tints":
        """`image` is an RGB picture of `region`, at any size."""
        height, width = image.shape[:2]
        rows, columns = (np.arange(0, length, STRIDE) for length in (height, width))
        return cls(region, width / region.width, image.take(rows, 0).take(columns, 1))

    def other_hue(self, now: Sample) -> bool:
        """Whether the middle of `now` has another colour than it had, of the same grey."""
        step, offset = STRIDE / self.scale, 0.5 / self.scale
        centre, corner = now.area.centre, self.region[:2]
        cell = [round((n - start - offset) / step) for n, start in zip(centre, corner, strict=True)]
        spot = Point(*(int(s + offset + n * step) for n, s in zip(cell, corner, strict=True)))
        patch = spot.around(3, 3)
        if not now.area.clip(self.region).grow(-1).covers(patch):
            return False
        was = self.colours[cell[1], cell[0]]
        both = np.array([[was, now.crop(patch).pixels.mean((0, 1))[2::-1]]], np.uint8)
        grey, *hues = np.ptp(cv2.cvtColor(both, cv2.COLOR_RGB2YCrCb)[0], axis=0)
        return bool(grey <= SAME_GREY and max(hues) > OTHER_HUE)
