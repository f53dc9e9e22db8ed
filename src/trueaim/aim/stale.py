"""Says whether a target is still what a frame showed.

Hover, focus and enabling change colours and add straight lines. So we compare *ink*: how far each
pixel stands out from its background, whatever the colours, with straight lines left out.
"""

import cv2
import numpy as np

from trueaim.aim import controls
from trueaim.aim.geometry import Point, Rect, merge
from trueaim.aim.pixels import Pixels, Sample

SURROUNDINGS = (700, 130)
"""How far from a target we look, across and down. A row's name can be far from its buttons."""
ROW_HALF_HEIGHT = 9
WOBBLE = 2
"""Hover styles lift or press a small control by this many pixels, and others by twice that."""


def why_gone(
    seen: Sample, now: Sample, point: Point, moving: list[Rect], *, hovered: bool = False
) -> str | None:
    """How the target at `point` differs between two grey samples, or None if it is still there.

    With `hovered`, our own pointer may have enlarged or decorated it, so only lost edges count.
    """
    area = Rect(*point, 1, 1).grow(*SURROUNDINGS).clip(seen.area).clip(now.area)
    seen, now = seen.crop(area), now.crop(area)
    if moving:
        now = Sample(area, now.pixels.copy())
        for box in moving:
            now.pixels[box.grow(2).within(area)] = seen.pixels[box.grow(2).within(area)]
    if np.array_equal(seen.pixels, now.pixels):
        return None
    if _dimmed(seen, now, point, hovered):
        return "something now covers it"
    if _row_moved(seen, now, point, ROW_HALF_HEIGHT if hovered else 2 * WOBBLE):
        return "its row has moved"
    if not any(box.grow(2).holds(point) for box in moving) and _replaced(seen, now, point, hovered):
        return "it looks different now"
    return None


def same_ink(old: Pixels, new: Pixels) -> bool:
    """Whether two grey pictures differ only in colours and straight lines."""
    return _mismatch(_ink(old), _ink(new)) < 4


def _replaced(seen: Sample, now: Sample, point: Point, hovered: bool) -> bool:
    whole, face = _target(seen, point)
    if np.array_equal(seen.crop(whole).pixels, now.crop(whole).pixels):
        return False
    if hovered:
        face = face.clip(point.around(240, 2 * ROW_HALF_HEIGHT + 1))
        return face.area > 0 and _edges_lost(
            seen.crop(face).pixels, now.crop(face).pixels, lines=False
        )
    old = _ink(seen.crop(face).pixels)
    # A blank box, such as a checkbox or a swatch, is known by its outline.
    if not old.any() and _edges_lost(seen.crop(whole).pixels, now.crop(whole).pixels, lines=True):
        return True
    if not old.any() and (_shape_gone(seen, now, point) or _colours_shuffled(seen, now, point)):
        return True
    wobble = WOBBLE * (2 if whole.height >= 26 else 1)
    steps = sorted(range(-wobble, wobble + 1), key=abs)
    places = (face.shift(dx, dy) for dy in steps for dx in steps)
    return not any(
        _mismatch(old, _ink(now.crop(place).pixels)) < 4
        for place in places
        if now.area.covers(place)
    )


def _shape_gone(seen: Sample, now: Sample, point: Point) -> bool:
    """Whether the plain shape round the point, however large, has lost its colour and outline."""
    x, y = point.x - seen.area.x, point.y - seen.area.y
    if abs(int(seen.pixels[y, x]) - int(now.pixels[y, x])) < controls.EDGE_CONTRAST:
        return False
    *_, bounds = cv2.floodFill(seen.pixels.copy(), None, (x, y), (0,))
    shape = Rect(*bounds).shift(seen.area.x, seen.area.y).grow(2)
    return _edges_lost(seen.crop(shape).pixels, now.crop(shape).pixels, lines=False)


def _colours_shuffled(seen: Sample, now: Sample, point: Point) -> bool:
    """Whether this and two more plain things in its row have taken each other's colours."""
    old, new = (sample.crop(point.around(401, 1)) for sample in (seen, now))
    differs = old.pixels != new.pixels
    was, is_ = (np.bincount(line.pixels[differs], minlength=256) >= 8 for line in (old, new))
    return bool(differs[0, point.x - old.area.x] and (was & is_).sum() >= 3)


def _target(seen: Sample, point: Point) -> tuple[Rect, Rect]:
    """The control at `point` with its edge, and its face: the part that carries its meaning."""
    found = controls.find(seen.crop(point.around(*controls.SEARCH)), point.around(1040, 24))
    under = [control for control in found if control.box.grow(3).holds(point)]
    if not under:
        blank = point.around(25, 17).clip(seen.area)
        return blank, blank
    boxes = [c.box for c in under if c.label == "control" and c.box.height <= 72]
    # On a long row or bar, the icon or word that was aimed at is the target.
    narrowest = min(control.box.width for control in under)
    boxes = [box for box in boxes if box.width <= max(narrowest, min(200, 5 * narrowest))]
    box = min(boxes or [control.box for control in under], key=lambda box: box.area)
    inside = [c.box for c in found if c.box != box and box.covers(c.box)]
    if words := _words_round(box, [control.box for control in found]):
        box, boxes = words, []
    boxed = min(box.size) >= 10 and _is_boxed(seen.crop(box.grow(1)).pixels)
    if boxes and boxed:
        face = box.grow(-max(3, min(box.size) // 5), -max(3, min(box.size) // 6))
        face = Rect.hull([face, *inside])
    else:
        # What has no box, and is taller than a line of words, may be several things that touch.
        face = box.grow(1).clip(point.around(320, 90 if boxed or box.height <= 48 else 18))
    return box.grow(2).clip(seen.area), face.clip(seen.area)


def _words_round(box: Rect, others: list[Rect]) -> Rect | None:
    """Large letters lie apart, and are found one by one. This is their line, if `box` is in one."""
    level = [o for o in others if 14 <= o.height <= 48 and o.y < box.centre.y < o.bottom]
    level = [o for o in level if not o.covers(box.grow(2))]
    # Icons and keys are square or wider, and stand further apart than letters.
    kerned = [o for o in level if o.width > 2 and o.overlaps(box.grow(2 + o.height // 4, 0))]
    if len(kerned) < 2 or all(o.width >= 0.85 * o.height for o in kerned):
        return None
    lines = merge((o.grow(o.height // 3, 0) for o in level), 0)
    return next((line for line in lines if line.covers(box)), None)


def _is_boxed(grey: Pixels) -> bool:
    """Whether an edge runs along most of the top and the bottom."""
    levels = grey.astype(np.int16)
    top, bottom = abs(levels[1] - levels[0]), abs(levels[-2] - levels[-1])
    return bool(min((top > 4).mean(), (bottom > 4).mean()) > 0.5)


def _edges_lost(old: Pixels, new: Pixels, *, lines: bool) -> bool:
    """Whether a good part of the old edges has none nearby now. `lines` counts straight ones."""
    kernel = np.ones((3, 3), np.uint8)
    was = cv2.morphologyEx(old, cv2.MORPH_GRADIENT, kernel) >= controls.EDGE_CONTRAST
    if not lines:
        was &= was.mean(axis=1, keepdims=True) < 0.9
    still = cv2.dilate(cv2.morphologyEx(new, cv2.MORPH_GRADIENT, kernel), kernel) >= 4
    return bool((was & ~still).sum() > 0.25 * was.sum())


def _ink(grey: Pixels) -> Pixels:
    """0 on the background, and 1 on the strongest stroke nearby."""
    contrast = abs(grey.astype(np.float32) - np.float32(np.median(grey)))
    peak = float(contrast.max())
    if peak < 12:
        return np.zeros_like(contrast)
    strongest = cv2.dilate(contrast, np.ones((15, 15), np.uint8))
    ink: Pixels = contrast / np.maximum(strongest, max(12.0, 0.35 * peak))
    return ink


def _mismatch(old: Pixels, new: Pixels) -> int:
    """Pixels whose ink differs, apart from underlines, rings and a caret."""
    differs = (abs(old - new) > 0.5).view(np.uint8)
    lines = np.zeros_like(differs)
    height, width = differs.shape
    for shape in ((1, max(11, min(width // 2, 25)) | 1), (max(11, height * 2 // 3) | 1, 1)):
        kernel = np.ones(shape, np.uint8)
        straight: Pixels = cv2.morphologyEx(differs, cv2.MORPH_OPEN, kernel, borderValue=(0,))
        thick: Pixels = cv2.morphologyEx(straight, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
        lines |= straight & ~thick
    # The rest of a row that holds an underline is the same underline, broken by descenders.
    lines[lines.sum(axis=1) >= 11] = 1
    return int(differs[cv2.dilate(lines, np.ones((3, 3), np.uint8)) == 0].sum())


def _dimmed(seen: Sample, now: Sample, point: Point, hovered: bool) -> bool:
    """A modal backdrop changes nearly everything, and takes contrast away."""

    def contrast_kept(area: Rect) -> float:
        old, new = (int(np.ptp(sample.crop(area).pixels)) for sample in (seen, now))
        return new / old if old else 1.0

    changed = (cv2.absdiff(seen.pixels, now.pixels) > 2).mean()
    if changed > 0.85 and abs(contrast_kept(seen.area) - 1) > 0.15:
        return True
    # Its dialog may be in view too, as bright as the page was.
    return bool(changed > 0.5 and not hovered and contrast_kept(point.around(120, 60)) < 0.8)


def _row_moved(seen: Sample, now: Sample, point: Point, slack: int) -> bool:
    """Whether something level with the target has gone over `slack` up or down, as rows do."""
    band = Rect(seen.area.x, point.y, seen.area.width, 1).grow(0, ROW_HALF_HEIGHT).clip(seen.area)
    differs = cv2.absdiff(seen.crop(band).pixels, now.crop(band).pixels) > 40
    columns = np.flatnonzero(differs.any(axis=0))
    if not len(columns) or not _anonymous(seen, point):
        return False
    runs = np.split(columns, np.flatnonzero(np.diff(columns) > 24) + 1)
    for run in sorted(runs, key=lambda run: abs(band.x + run.mean() - point.x))[:4]:
        piece = Rect.between(int(run[0]), 0, int(run[-1]) + 1, band.height).shift(band.x, band.y)
        piece = piece.grow(24, 0).clip(band)
        if same_ink(seen.crop(piece).pixels, now.crop(piece).pixels):
            continue
        if _went_to(seen, now, piece, slack) or _went_to(now, seen, piece, slack):
            return True
    return False


def _anonymous(seen: Sample, point: Point) -> bool:
    """Whether the target is blank or has twins above or below, so that only its row names it."""
    piece = point.around(41, 2 * ROW_HALF_HEIGHT + 1).clip(seen.area)
    if seen.crop(piece).pixels.std() < 4:
        return True
    scores, far = _likeness(seen, seen, piece, 2 * WOBBLE)
    return bool((scores[far] > 0.9).any())


def _went_to(source: Sample, other: Sample, piece: Rect, slack: int) -> bool:
    """Whether `piece` of `source` shows in `other` at a height where `source` does not have it."""
    if source.crop(piece).pixels.std() < 4:
        return False
    (there, far), (here, _) = (_likeness(source, each, piece, slack) for each in (other, source))
    best = max(0.985, there[~far].max())
    return bool((far & (there > best) & (there > here + 0.003)).any())


def _likeness(source: Sample, other: Sample, piece: Rect, slack: int) -> tuple[Pixels, Pixels]:
    """How well `piece` of `source` matches `other` at each height, and which are not its own."""
    strip = other.crop(Rect(piece.x, source.area.y, piece.width, source.area.height)).pixels
    scores = cv2.matchTemplate(strip, source.crop(piece).pixels, cv2.TM_CCOEFF_NORMED)[:, 0]
    return scores, abs(np.arange(len(scores)) - (piece.y - source.area.y)) > slack
