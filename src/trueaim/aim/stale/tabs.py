"""Whether a strip of tabs above the target has gone to another tab.

The open tab has its own paper or a bar, which is no ink. So it is known by two names that have
traded those, over words that have been replaced.
"""

from itertools import combinations

import numpy as np

from trueaim.aim import ink
from trueaim.aim.geometry import Rect
from trueaim.aim.pixels import Pixels, Sample
from trueaim.aim.stale.differences import NOISE, Differences

MOST_NAMES = 24


def switched(found: Differences, lost: list[Rect]) -> bool:
    target, line = found.target, found.target.line
    above = (p for p in target.phrases if p.bottom < target.point.y - line and ink.is_words(p))
    restyled = [
        p for p in above if p not in lost and found.differs.crop(p.grow(0, line)).pixels.any()
    ]
    for one, other in combinations(restyled[:MOST_NAMES], 2):
        if abs(one.centre.y - other.centre.y) <= line / 3 and _traded(found, one, other):
            below = (p for p in lost if p.y > one.bottom and ink.is_words(p))
            return any(not (found.is_ours(p) or found.known.movement(p)) for p in below)
    return False


def _traded(found: Differences, one: Rect, other: Rect) -> bool:
    names = Rect.hull([one, other])
    strip = names.grow(0, found.target.line).clip(found.area)
    (first, second), (first_now, second_now) = (
        [_shades(picture, strip, names, phrase.centre.x) for phrase in (one, other)]
        for picture in (found.seen, found.unhovered_at(strip))
    )
    both = (abs(first - first_now) > NOISE) & (abs(second - second_now) > NOISE)
    apart = np.maximum(abs(first - second_now), abs(second - first_now))
    return bool(both.any() and (apart[both] <= NOISE).all())


def _shades(picture: Sample, strip: Rect, names: Rect, x: int) -> Pixels:
    """Down one column of the strip, above and below its names."""
    column = picture.crop(Rect(x, strip.y, 1, strip.height)).pixels.ravel().astype(int)
    column[max(0, names.y - 1 - strip.y) : names.bottom + 1 - strip.y] = 0
    return column
