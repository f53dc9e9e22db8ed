"""Draws the pointer's position on an image that is about to be returned."""

import cv2
import numpy as np

from trueaim.aim.geometry import Point, Rect
from trueaim.aim.pixels import Pixels

ON_LIGHT = (226, 24, 72)
ON_DARK = (255, 208, 32)


def draw(rgb: Pixels, at: Point, scale: float, style: str) -> None:
    """Marks `at` in place and leaves its surroundings clear, so that the target stays readable."""
    magnified = scale > 1
    gap, arm, weight = (round(3 * scale) + 3, 14, 3) if magnified else (4, 8, 1)
    if style == "ring":
        _ring(rgb, at, gap + arm // 2, min(weight, 2))
    elif style != "none":
        if style == "hairlines" and magnified:
            _cross(rgb, at, gap + arm, max(rgb.shape), 1)
        _cross(rgb, at, gap, arm, weight)


def _cross(rgb: Pixels, at: Point, gap: int, length: int, weight: int) -> None:
    bounds = Rect(0, 0, rgb.shape[1], rgb.shape[0])
    for start in (gap + 1, -gap - length):
        for arm in (
            Rect(at.x + start, at.y - weight // 2, length, weight),
            Rect(at.x - weight // 2, at.y + start, weight, length),
        ):
            under = rgb[arm.within(bounds)]
            under[:] = _contrasting(under)


def _ring(rgb: Pixels, at: Point, radius: int, weight: int) -> None:
    stencil = np.zeros(rgb.shape[:2], np.uint8)
    cv2.circle(stencil, at, radius, (1,), weight)
    rgb[stencil > 0] = _contrasting(rgb[stencil > 0])


def _contrasting(under: Pixels) -> Pixels:
    light = under @ np.array([0.3, 0.59, 0.11]) > 150
    return np.where(light[..., None], ON_LIGHT, ON_DARK)
