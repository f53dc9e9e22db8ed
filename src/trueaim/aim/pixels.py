"""Arrays of pixels, and a picture of every monitor at one moment."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import cv2
from numpy.typing import NDArray

from trueaim.aim.geometry import Point, Rect

Pixels: TypeAlias = NDArray[Any]
"""Bytes, rows first. Captures are BGRA, and their fourth byte means nothing."""


@dataclass(frozen=True)
class Sample:
    """Pixels that know where on the screen they came from."""

    area: Rect
    pixels: Pixels

    def crop(self, area: Rect) -> "Sample":
        return Sample(area.clip(self.area), self.pixels[area.within(self.area)])

    def grey(self) -> "Sample":
        return Sample(self.area, cv2.cvtColor(self.pixels, cv2.COLOR_BGRA2GRAY))


@dataclass(frozen=True)
class Screen:
    planes: Mapping[Rect, Pixels]

    def monitor_at(self, point: Point) -> Rect:
        return min(self.planes, key=lambda area: area.distance(point))

    def crop(self, area: Rect) -> Sample:
        """The part of `area` on the monitor that holds its centre."""
        monitor = self.monitor_at(area.centre)
        return Sample(monitor, self.planes[monitor]).crop(area)
