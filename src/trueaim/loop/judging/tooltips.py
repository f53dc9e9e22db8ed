"""Any input closes a tooltip, and that is no effect of the input."""

from trueaim.aim.change import changed_pixels
from trueaim.aim.geometry import Point, Rect
from trueaim.aim.pixels import Screen
from trueaim.capture.mirror import Mirror
from trueaim.system import System

WIDEST, TALLEST = 900, 130


class Tooltips:
    def __init__(self, system: System, mirror: Mirror) -> None:
        self._system, self._mirror = system, mirror
        self._without: Screen | None = None
        self._showing: Rect | None = None

    def remember_screen(self) -> None:
        """Notes the tooltip that the platform names or, if there is none, the screen without."""
        self._showing = self._system.tooltip()
        if not self._showing:
            self._without = self._mirror.snapshot()

    def closed(self, box: Rect, pointer: Point | None, before_hover: Screen | None) -> bool:
        """Whether a change in `box` only uncovered what a tooltip hid."""
        if self._showing and self._without and self._without.crop(self._showing).area.covers(box):
            return not changed_pixels(self._without, self._mirror.live, box)
        if not (pointer and before_hover):
            return False
        # One that the platform does not name is known by its size and place.
        beside = 0 < box.distance(pointer) <= TALLEST
        small = box.width <= WIDEST and 14 <= box.height <= TALLEST
        return beside and small and not changed_pixels(before_hover, self._mirror.live, box)
