"""Reads returned images, as a model must: from their pixels alone."""

import io

import numpy as np
from PIL import Image

from trueaim.aim.frames import Frame
from trueaim.aim.geometry import Point


def picture(frame: Frame) -> Image.Image:
    return Image.open(io.BytesIO(frame.png)).convert("RGB")


def find_colour(frame: Frame, colour: tuple[int, int, int]) -> Point:
    """The middle of the pixels that come nearest to `colour`."""
    distance = np.abs(np.asarray(picture(frame), np.int16) - colour).sum(axis=2)
    rows, columns = np.nonzero(distance == distance.min())
    return Point(int(np.median(columns)), int(np.median(rows)))
