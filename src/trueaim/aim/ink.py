"""Ink: the words and icons in a grey picture, apart from their colours and the boxes round them.

Hover, focus and selection change colours and draw lines. They leave the ink as it was.
"""

import cv2
import numpy as np

from trueaim.aim.geometry import Rect
from trueaim.aim.pixels import Pixels, Sample

FAINTEST_LINE, FAINTEST_INK = 6, 24
"""Steps in grey level from one pixel to the next."""
SHORTEST_ACROSS, SHORTEST_DOWN = 25, 19
"""A straight edge this long is a line, and no part of a letter."""
SMALLEST_OUTLINE = 14
WOBBLE = 2
"""Hover styles lift or press a control by this many pixels."""


def steps(grey: Pixels) -> tuple[Pixels, Pixels]:
    """How far each pixel differs from the one above it, and from the one to its left."""
    padded = cv2.copyMakeBorder(grey, 1, 0, 1, 0, cv2.BORDER_REPLICATE)
    return cv2.absdiff(grey, padded[:-1, 1:]), cv2.absdiff(grey, padded[1:, :-1])


def runs(mask: Pixels, width: int, height: int) -> Pixels:
    """The parts of a mask that a rectangle of this odd size fits in."""
    kernel = np.ones((height, width), np.uint8)
    return cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, kernel, borderValue=(0,))


def pieces(mask: Pixels) -> list[Rect]:
    """The box of each connected part of a mask."""
    outlines, nesting = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    return [Rect(*cv2.boundingRect(o)) for i, o in enumerate(outlines) if nesting[0, i, 3] < 0]


def phrases(sample: Sample) -> list[Rect]:
    """The box of each icon, and of each run of words."""
    if not sample.area.area:
        return []
    down, across = steps(sample.pixels)
    rules = runs(down >= FAINTEST_LINE, SHORTEST_ACROSS, 1)
    uprights = runs(across >= FAINTEST_LINE, 1, SHORTEST_DOWN)
    ink = ((down >= FAINTEST_INK) > rules) | ((across >= FAINTEST_INK) > uprights)
    letters, spaced = np.zeros_like(rules), np.zeros_like(rules)
    for box in pieces(ink.view(np.uint8)):
        if not _is_decoration(box, ink, rules):
            x, y, width, height = box
            space = min(height, 24) // 3 + 1
            letters[y : y + height, x : x + width] = 1
            spaced[y : y + height, max(0, x - space) : x + width + space] = 1
    found = []
    for x, y, width, height in pieces(spaced):
        box = Rect(*cv2.boundingRect(letters[y : y + height, x : x + width]))
        if min(box.size) > 3:
            found.append(box.shift(x + sample.area.x, y + sample.area.y))
    return found


def _is_decoration(box: Rect, ink: Pixels, rules: Pixels) -> bool:
    """A caret, an empty outline, or a rounded corner at the end of a line."""
    x, y, width, height = box
    if width <= 3 and height >= SMALLEST_OUTLINE:
        return True
    if min(width, height) >= SMALLEST_OUTLINE and width > 0.8 * height:
        dx, dy = width // 4, height // 4
        if not ink[y + dy : y + height - dy, x + dx : x + width - dx].any():
            return True
    beside = rules[max(0, y - 2) : y + height + 2, max(0, x - 2) : x + width + 2]
    # An underline runs on beneath its letters.
    return bool(beside.any() and beside.any(axis=0).mean() < 0.7 and width <= 4 + 1.5 * height)


def same(old: Pixels, new: Pixels) -> bool:
    """Whether two pictures of one phrase differ only in colours, an underline or a caret."""
    if not old.size or np.array_equal(old, new):
        return True
    (was, old_colours), (now, new_colours) = _strokes(old), _strokes(new)
    # Light on dark is drawn bolder than dark on light, so a new colour allows more difference.
    recoloured = max(abs(a - b) for a, b in zip(old_colours, new_colours, strict=True)) > 12
    differs = (abs(was - now) > (0.5 if recoloured else 0.4)).view(np.uint8)
    if _without_lines(differs).sum() < (4 if recoloured else 2):
        return True
    # An icon of several colours has no one ink, so it is known by its edges.
    icon = min(old.shape) >= SMALLEST_OUTLINE + 2 and old.shape[1] < 1.4 * old.shape[0]
    return recoloured and icon and likeness(_edges(old), _edges(new)).max() > 0.6


def stays(box: Rect, old: Sample, new: Sample, dx: int = 0, dy: int = 0) -> bool:
    """Whether the phrase in `box` of `old` shows in `new`, that far away, give or take a wobble."""
    box = box.grow(1).clip(old.area).clip(new.area.shift(-dx, -dy))
    was, there = old.crop(box).pixels, box.shift(dx, dy)
    if same(was, new.crop(there).pixels):
        return True
    around = new.crop(there.grow(WOBBLE * (2 if box.height > 20 else 1))).pixels
    y, x = np.unravel_index(abs(scores := likeness(was, around)).argmax(), scores.shape)
    return same(was, around[y : y + box.height, x : x + box.width])


def resembles(box: Rect, old: Sample, new: Sample) -> bool:
    """Whether the phrase is still there, though a hover style has enlarged or emboldened it."""
    was = _edges(old.crop(box.grow(2)).pixels, 1.5)
    now = _edges(new.crop(box.grow(12 + box.width // 4, 8 + box.height // 2)).pixels, 1.5)
    for across, down in ((1, 1), (1.05, 1.05), (1.1, 1), (1.1, 1.1), (1.18, 1), (1.2, 1.2)):
        grown = cv2.resize(was, None, fx=across, fy=down)
        if all(np.less_equal(grown.shape, now.shape)) and likeness(grown, now).max() > 0.85:
            return True
    return False


def likeness(patch: Pixels, picture: Pixels) -> Pixels:
    """The correlation of `patch` with each place in `picture`. A plain patch is like nothing."""
    scores = cv2.matchTemplate(picture, patch, cv2.TM_CCOEFF_NORMED)
    return scores if np.ptp(patch) else np.zeros_like(scores)


def _strokes(grey: Pixels) -> tuple[Pixels, tuple[float, float]]:
    """0 on the background and 1 on the strongest stroke nearby; then those two grey levels."""
    paper = np.median(np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]]))
    contrast = abs(grey.astype(np.float32) - np.float32(paper))
    peak = float(contrast.max())
    strongest = cv2.dilate(contrast, np.ones((15, 15), np.uint8))
    strokes: Pixels = contrast / np.maximum(strongest, max(FAINTEST_INK, 0.35 * peak))
    return strokes, (float(paper), float(grey.flat[contrast.argmax()]))


def _without_lines(differs: Pixels) -> Pixels:
    height, width = differs.shape
    lines = np.zeros_like(differs)
    for shape in ((max(11, min(width // 2, 25)) | 1, 1), (1, max(9, height - 2) | 1)):
        straight = runs(differs, *shape)
        lines |= straight & ~runs(straight, 5, 5)
    # The rest of a row that holds an underline is the same underline, broken by descenders.
    lines[lines.sum(axis=1) >= 11] = 1
    kept: Pixels = differs > cv2.dilate(lines, np.ones((3, 3), np.uint8))
    return kept


def _edges(grey: Pixels, blur: float = 0.8) -> Pixels:
    edges = np.sqrt(cv2.max(*steps(grey)).astype(np.float32))
    return cv2.GaussianBlur(edges, (0, 0), blur)
