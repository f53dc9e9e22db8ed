"""Reads returned images as a model would: from their pixels alone."""

import io

import numpy as np
from PIL import Image

MAGENTA = (255, 0, 255)


def pixels(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))


def find(png, colour=MAGENTA):
    """The middle of the pixels nearest to `colour`, which may have been blended by a shrink."""
    distance = np.abs(pixels(png).astype(np.int16) - colour).sum(axis=2)
    rows, columns = np.nonzero(distance == distance.min())
    assert len(rows) < distance.size / 4, "the colour is not in the image"
    return int(np.median(columns)), int(np.median(rows))
