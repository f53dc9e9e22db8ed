"""Finds things that look like controls, from pixels alone."""

from dataclasses import dataclass

import cv2
import numpy as np

from trueaim.aim.geometry import Point, Rect, merge
from trueaim.aim.pixels import Pixels, Sample

EDGE_CONTRAST = 9
LARGEST = (520, 130)
SEARCH = (2 * LARGEST[0], 2 * LARGEST[1] + 100)


@dataclass(frozen=True)
class Control:
    box: Rect
    label: str
    """`control` for a box or icon, `link` or `text` for words, or the application's own words."""


def find(sample: Sample, band: Rect) -> list[Control]:
    """Boxes, icons and runs of words that reach into `band`, labels inside boxes included."""
    edges = _edges(sample.pixels)
    outlines, nesting = cv2.findContours(edges, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    shapes: list[Rect] = []
    fragments: list[Rect] = []
    for outline, links in zip(outlines, nesting[0] if outlines else (), strict=True):
        _, y, width, height = bounds = cv2.boundingRect(outline)
        level = band.y - height < y + sample.area.y < band.bottom
        if not level or links[3] >= 0 or width > LARGEST[0] or height > LARGEST[1]:
            continue
        solid = cv2.contourArea(outline) >= 0.93 * cv2.contourArea(cv2.convexHull(outline))
        # An edge is one pixel wider than its shape on every side.
        box = Rect(*bounds).grow(-1).shift(sample.area.x, sample.area.y)
        if box.area:
            slim = min(box.size) < 8 and max(box.size) > 2 * min(box.size)
            shape = not slim and (solid or _is_ruled(sample.crop(box).pixels))
            (shapes if shape else fragments).append(box)
    return _gather(shapes, fragments)


def nearest(sample: Sample, point: Point, within: Rect) -> list[Control]:
    """The controls that reach into `within`, the likeliest to have been meant first."""
    found = [c for c in find(sample.grey(), within) if c.box.overlaps(within)]
    found = [part for control in found for part in _with_links(sample, control)]
    # Separators and the borders of cells are lines, not controls.
    found = [c for c in found if c.box.overlaps(within) and not _is_line(c.box)]
    boxes = [control.box for control in found if not control.box.holds(point)]
    outer = [c for c in found if not any(box != c.box and box.covers(c.box) for box in boxes)]
    # A card that holds controls is not itself what was meant.
    inner = [
        c
        for c in outer
        if not any(o is not c and o.label == "control" and c.box.covers(o.box) for o in outer)
    ]
    return sorted(inner, key=lambda control: control.box.distance(point) + _handicap(control))


def _is_ruled(grey: Pixels) -> bool:
    """Whether it is the same along most of its length, as a slider is and no word."""
    return grey.shape[1] >= 60 and bool((grey[:, 1:] == grey[:, :-1]).all(axis=0).mean() > 0.6)


def _is_line(box: Rect) -> bool:
    return min(box.size) == 1 or (min(box.size) <= 3 and max(box.size) > 16)


def _handicap(control: Control) -> int:
    """Plain words are seldom what was meant, and sentences less, so they rank as further off."""
    if control.label != "text":
        return 0
    return 36 if control.box.width > 8 * control.box.height else 14


def _with_links(sample: Sample, control: Control) -> list[Control]:
    """Coloured words among plain ones are links."""
    if control.label != "text":
        return [control]
    box = control.box
    pixels = sample.crop(box.grow(0, 2)).pixels[..., :3].astype(np.float32)
    paper = np.median(pixels.reshape(-1, 3), axis=0)
    # Averaged over a letter or two, the fringes of subpixel text cancel out.
    ink = cv2.blur((pixels - paper).mean(axis=0), (1, box.height))
    strength = np.linalg.norm(ink, axis=1) + 1e-6
    plain = np.array([np.ones(3), 255.5 - paper, 0.5 + paper])
    likeness = abs(ink @ (plain.T / np.linalg.norm(plain, axis=1))).max(axis=1) / strength
    columns = np.flatnonzero((likeness < 0.96) & (strength > 4))
    runs = np.split(columns, np.flatnonzero(np.diff(columns) > box.height) + 1)
    links = [
        Control(Rect(box.x + int(run[0]), box.y, int(run[-1] - run[0]) + 1, box.height), "link")
        for run in runs
        if len(run) > box.height
    ]
    return links or [control]


def _edges(grey: Pixels) -> Pixels:
    gradient = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    edges = (gradient >= EDGE_CONTRAST).view(np.uint8)
    # Rules and panel borders would join up everything that touches them.
    rules = [_long_runs(edges, LARGEST[0]), _long_runs(edges.T, LARGEST[1])]
    for (lines, runs), view in zip(rules, (edges, edges.T), strict=True):
        view[lines] &= 1 - runs
    return edges


def _long_runs(mask: Pixels, length: int) -> tuple[Pixels, Pixels]:
    """The rows that could hold a run longer than `length`, and those runs."""
    rows = np.flatnonzero(mask.sum(axis=1, dtype=np.uint16) > length)
    if not len(rows):
        return rows, mask[rows]
    return rows, cv2.morphologyEx(mask[rows], cv2.MORPH_OPEN, np.ones((1, length + 1), np.uint8))


def _gather(shapes: list[Rect], fragments: list[Rect]) -> list[Control]:
    """Joins fragments into words. A small shape among them is a letter or a dot."""
    # A panel's broken border is a fragment too, and must not join all that lies in it.
    sizeable = [box for box in fragments + shapes if min(box.size) >= 8]
    tall = (fragment for fragment in fragments if fragment.height > 24)
    borders = [box for box in tall if any(box != s and box.covers(s) for s in sizeable)]
    shapes, fragments = (
        shapes + borders,
        [fragment for fragment in fragments if fragment not in borders],
    )
    # The bars of one icon lie apart, and would each be taken for a dash.
    bars = [fragment for fragment in fragments if fragment.height <= 5 and fragment.width <= 48]
    groups = _lines([fragment for fragment in fragments if fragment not in bars] + merge(bars, 9))

    def is_letter(shape: Rect) -> bool:
        return any(
            group.grow(3).overlaps(shape)
            and shape.height < group.height
            and not shape.covers(group)
            for group in groups
        )

    letters = [shape for shape in shapes if shape.height < 40 and is_letter(shape)]
    found = [Control(shape, "control") for shape in shapes if shape not in letters]
    for box in _lines(groups + letters):
        found.append(Control(box, "text" if box.width > 1.6 * box.height else "control"))
    return found


def _lines(boxes: list[Rect]) -> list[Rect]:
    spaced = (box.grow(_spacing(box), 0) for box in boxes)
    return [Rect.hull(b for b in boxes if line.covers(b)) for line in merge(spaced, 0)]


def _spacing(box: Rect) -> int:
    """Half the gap that still joins: a word space for words, less for a row of icons."""
    return max(2, min(box.height, 24) // 3) if box.width > 1.6 * box.height else 2
