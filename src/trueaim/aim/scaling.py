"""Turns a capture into the RGB image that a model sees."""

import cv2

from trueaim.aim.frames import Size
from trueaim.aim.pixels import Pixels


def render(capture: Pixels, size: Size) -> Pixels:
    """Shrinks by area averaging, and magnifies by whole factors into sharp blocks."""
    width = capture.shape[1]
    if size[0] < width or size[1] < capture.shape[0]:
        small = cv2.resize(capture, size, interpolation=cv2.INTER_AREA)
        return cv2.cvtColor(small, cv2.COLOR_BGRA2RGB)
    method = cv2.INTER_LINEAR if size[0] % width else cv2.INTER_NEAREST_EXACT
    return cv2.resize(cv2.cvtColor(capture, cv2.COLOR_BGRA2RGB), size, interpolation=method)
