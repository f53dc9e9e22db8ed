"""Motion that an input has ended, as a pause button does, or covered, as a caption does."""

from itertools import pairwise

import cv2
import numpy as np

from trueaim.aim.change import TILE, in_tiles
from trueaim.aim.geometry import Rect, merge
from trueaim.aim.pixels import Pixels, Sample
from trueaim.verdict.appearance import EDGE
from trueaim.verdict.evidence import Evidence
from trueaim.verdict.rhythm import (
    FEWEST_REPEATS,
    JITTER_SECS,
    NEIGHBOURHOOD,
    STALL_SECS,
    Change,
    count_tiles,
)

LASTING_SECS = 0.9
"""A shorter animation may have been about to end."""
CAPTION = 5, 2
"""The smallest, in tiles."""
LEGIBLE_AREA = CAPTION[0] * CAPTION[1] * TILE**2
LEGIBLE = 128
RESTLESS = 0.8
"""The share of a video's frames in which a tile must have changed, for its rest to tell."""


def stopped(evidence: Evidence, now: float) -> list[Rect]:
    found = []
    for area, before, after in _runs(evidence):
        times = sorted({change.time for change in before})
        pause = 2 * max(later - one for one, later in pairwise(times)) + JITTER_SECS
        # A player's controls may fade beside a picture that has stopped.
        restless = Sample(in_tiles(area), _restless(before, in_tiles(area)))
        if restless.pixels.any():
            after = [one for one in after if restless.crop(one.tiles.area).pixels.any()]
        last = max(change.time for change in before + after)
        if evidence.began - pause / 2 <= last <= min(now - pause, evidence.sent + STALL_SECS):
            found.append(area)
    return found


def covered(evidence: Evidence, now: float) -> list[Rect]:
    """Parts of a video that now hold still, and show something legible, while the rest plays."""
    found = []
    for area, before, after in _runs(evidence):
        lately = [change for change in after if change.time > now - STALL_SECS / 2]
        grid = in_tiles(area)
        frames = len({change.time for change in before})
        if len({change.time for change in lately}) < 2 or frames < 2 * FEWEST_REPEATS:
            continue
        still = (_restless(before, grid) & (count_tiles(lately, grid).pixels == 0)).view(np.uint8)
        block = np.ones(CAPTION[::-1], np.uint8)
        solid = cv2.morphologyEx(still, cv2.MORPH_OPEN, block, borderValue=(0,))
        if solid.any():
            box = Rect(*(TILE * n for n in Rect(*cv2.boundingRect(solid)).shift(*grid[:2])))
            found += [box] * bool(np.ptp(evidence.screen.crop(box).grey().pixels) > LEGIBLE)
    return found


def pictures(evidence: Evidence) -> list[Rect]:
    """The areas of videos and the like. A selection's moving outline has nothing inside."""
    seen = *evidence.control, *evidence.expected
    steps = [c for c in seen if c.expected == "run" and c.born < evidence.began]
    slower = {change.box for change in seen if steps and change.expected == "beat"}
    found = []
    for area in merge({change.box for change in steps} | slower, NEIGHBOURHOOD // 2):
        inside = in_tiles(area).grow(-2)
        found += [area] * bool(inside.area and count_tiles(steps, inside).pixels.any())
    return found


def _restless(changes: list[Change], grid: Rect) -> Pixels:
    frames = len({change.time for change in changes})
    return count_tiles(changes, grid).pixels >= RESTLESS * frames


def _runs(evidence: Evidence) -> list[tuple[Rect, list[Change], list[Change]]]:
    """The area of each lasting animation, with its changes before the input and after."""
    steps = [change for change in evidence.control if change.expected == "run"]
    later = [*evidence.expected, *(c for place in evidence.places for c in place.changes)]
    runs = []
    for area in merge({change.box for change in steps}, NEIGHBOURHOOD):
        before = [change for change in evidence.control if area.overlaps(change.box)]
        # A scroll bar's long fade ends by itself.
        bar = all(min(change.box.size) <= 2 * TILE for change in before)
        faint = bar and np.median([change.strength for change in before]) <= EDGE
        age = evidence.began - min(change.born for change in before)
        if age >= LASTING_SECS * (1 + faint) and len({change.time for change in before}) > 2:
            around = area.grow(NEIGHBOURHOOD)
            births = {change.born for change in before if change.expected}
            after = [
                change
                for change in later
                # What moves further between two looks than its own size seems to spread.
                if around.overlaps(change.box)
                or change.born in births
                or change.expected == "spread"
            ]
            runs.append((area, before, after))
    return runs
