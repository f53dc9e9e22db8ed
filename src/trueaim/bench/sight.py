"""Reads returned images as a model must, from their pixels alone, and acts on those pixels."""

import io

import cv2
import numpy as np
from PIL import Image

from trueaim.aim.frames import Frame
from trueaim.aim.geometry import Point, Rect, merge
from trueaim.aim.pixels import Pixels
from trueaim.loop.desktop import Desktop
from trueaim.protocol.messages import Result

HUE_TOLERANCE = 6
"""In 256ths of the colour wheel."""
LEAST_CHROMA = 40


def picture(frame: Frame) -> Image.Image:
    return Image.open(io.BytesIO(frame.png)).convert("RGB")


def find_colour(image: Image.Image, colour: tuple[int, int, int]) -> Point | None:
    """The middle of a patch of this hue. Shrinking blends it with grey, which keeps the hue."""
    hue = int(cv2.cvtColor(np.array([[colour]], np.uint8), cv2.COLOR_RGB2HSV_FULL)[0, 0, 0])
    hues, saturation, value = cv2.split(cv2.cvtColor(np.asarray(image), cv2.COLOR_RGB2HSV_FULL))
    chroma = cv2.multiply(saturation, value, scale=1 / 255)
    # Bytes wrap round, as hues do.
    near = hues - np.uint8((hue - HUE_TOLERANCE) % 256) <= 2 * HUE_TOLERANCE
    return middle(near & (chroma >= LEAST_CHROMA))


def middle(marked: Pixels) -> Point | None:
    rows, columns = np.nonzero(marked)
    return Point(int(np.median(columns)), int(np.median(rows))) if len(rows) else None


def find_clusters(image: Image.Image) -> list[Rect]:
    """The areas that have anything in them, whether or not it can be read."""
    edges = cv2.morphologyEx(np.asarray(image.convert("L")), cv2.MORPH_GRADIENT, np.ones((3, 3)))
    joined = cv2.dilate((edges > 24).view(np.uint8), np.ones((13, 13)))
    outlines, _ = cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return merge((Rect(*cv2.boundingRect(outline)) for outline in outlines), 0)


def click(desktop: Desktop, frame: Frame, point: Point) -> Result:
    return desktop.click(*_in_grid(frame, *point), frame)


def zoom(desktop: Desktop, frame: Frame, area: Rect) -> Result:
    return desktop.zoom(*_in_grid(frame, area.x, area.y), *_in_grid(frame, *area.size), frame)


def _in_grid(frame: Frame, x: float, y: float) -> tuple[float, float]:
    """From an image's pixels to the coordinates that the run has chosen."""
    across, down = frame.span
    return x * across / frame.width, y * down / frame.height
