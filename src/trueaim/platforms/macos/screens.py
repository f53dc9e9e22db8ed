"""Between macOS's points and our screen pixels.

macOS lays its monitors out in points, and each has its own number of pixels to a point. We spread
their corners apart by the largest of those numbers, so that every monitor has room for its native
pixels. That leaves gaps beside the coarser monitors, which belong to nothing.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

from trueaim.aim.geometry import Point, Rect

Location = tuple[float, float]
"""In points, from the top left corner of the main monitor."""


class Screen(NamedTuple):
    id: int
    points: Rect
    scale: int
    pixels: Rect

    def to_pixel(self, location: Location) -> Point:
        x, y = location
        return Point(
            self.pixels.x + math.floor((x - self.points.x) * self.scale),
            self.pixels.y + math.floor((y - self.points.y) * self.scale),
        )

    def to_location(self, pixel: Point) -> Location:
        """The pixel's corner, as its middle could be rounded into the next point."""
        return (
            self.points.x + (pixel.x - self.pixels.x) / self.scale,
            self.points.y + (pixel.y - self.pixels.y) / self.scale,
        )

    def to_pixels(self, area: Rect) -> Rect:
        corner = self.to_pixel((area.x, area.y))
        return Rect(*corner, area.width * self.scale, area.height * self.scale)

    def to_points(self, area: Rect) -> Rect:
        """The whole points that cover these pixels."""
        near = self.to_location(Point(area.x, area.y))
        far = self.to_location(Point(area.right, area.bottom))
        return Rect.between(*map(math.floor, near), *map(math.ceil, far))


class Screens:
    def __init__(self, monitors: Iterable[tuple[int, Rect, int]]) -> None:
        """Each monitor is its id, its area in points and its scale."""
        monitors = list(monitors)
        spread = max(scale for _, _, scale in monitors)
        self.all = [
            Screen(
                number,
                area,
                scale,
                Rect(area.x * spread, area.y * spread, area.width * scale, area.height * scale),
            )
            for number, area, scale in monitors
        ]

    def of_pixel(self, pixel: Point) -> Screen:
        return min(self.all, key=lambda screen: screen.pixels.distance(pixel))

    def of_location(self, location: Location) -> Screen:
        point = Point(*map(math.floor, location))
        return min(self.all, key=lambda screen: screen.points.distance(point))

    def to_location(self, pixel: Point) -> Location:
        """A drag between monitors may cross a gap. Meanwhile it keeps to the nearest edge."""
        screen = self.of_pixel(pixel)
        return screen.to_location(screen.pixels.nearest(pixel))

    def to_pixel(self, location: Location) -> Point:
        screen = self.of_location(location)
        return screen.pixels.nearest(screen.to_pixel(location))

    def to_pixels(self, area: Rect) -> Rect:
        """By the monitor that shows most of it, which is also the one that macOS draws it on."""
        return max(self.all, key=lambda screen: screen.points.clip(area).area).to_pixels(area)
