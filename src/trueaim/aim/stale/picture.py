"""Whether the picture that a target lies on has become another."""

import cv2
import numpy as np

from trueaim.aim import ink
from trueaim.aim.geometry import Rect
from trueaim.aim.pixels import Pixels, Sample
from trueaim.aim.stale.differences import Differences

FAINTEST_RELIEF = 1.5
"""The deviation of grey levels in a patch that is not plain."""


def repainted(found: Differences) -> bool:
    target = found.target
    area = target.point.around(10 * target.line, 8 * target.line).clip(found.area)
    if cv2.countNonZero(found.differs.crop(area).pixels) < 0.15 * area.area:
        return False
    # A button that has words of its own is not named by what lies behind it.
    if target.box and any(map(ink.is_words, target.label)) and target.box.width > 3 * target.line:
        return False
    # A player's controls lie beside its video, and not on it.
    if (target.label or target.box) and not _reaches(found, area):
        return False
    old, now = found.seen.crop(area), found.now.crop(area)
    if found.foreign_share(area) < 0.15:
        return False
    other = all(_other_picture(old, new, target.line) for new in (found.unhovered_at(area), now))
    # A drawing of plain shapes has few curves to lose, but may show elsewhere in its column.
    ways = (found.seen, found.now), (found.now, found.seen)
    if not (other or (not target.label and any(found.moved(area, *way) for way in ways))):
        return False
    return not found.is_ours(area) and found.known.movement(area) != "animation"


def _reaches(found: Differences, area: Rect) -> bool:
    """Whether the difference comes level with the target, or lies on both sides of it."""
    own = found.target.area.clip(area)
    level = (
        Rect.between(area.x, own.y, own.x, own.bottom),
        Rect.between(own.right, own.y, area.right, own.bottom),
    )
    ends = (
        Rect.between(area.x, area.y, area.right, own.y),
        Rect.between(area.x, own.bottom, area.right, area.bottom),
    )
    return any(found.foreign_share(side) > 0.3 for side in level) or all(
        found.foreign_share(end) > 0.3 for end in ends
    )


def _other_picture(old: Sample, new: Sample, line: int) -> bool:
    """A drawing is known by its curves, and a photograph, which is all curves, by its shading."""
    curves = min(_curves_lost(old, new, line), _curves_lost(new, old, line))
    return curves > 2 * line or _reshaded(old.pixels, new.pixels, line) > 0.15


def _curves_lost(old: Sample, new: Sample, line: int) -> int:
    lost = ink.lost_curves(old.pixels, new.pixels)
    for phrase in ink.phrases(old):
        if ink.is_words(phrase) and not ink.is_drawing(phrase, line):
            lost[phrase.grow(1).within(old.area)] = 0
    return cv2.countNonZero(lost)


def _reshaded(old: Pixels, new: Pixels, line: int) -> float:
    """The share that is shaded in both pictures, and differently. A tint keeps the shading."""

    def mean(values: Pixels) -> Pixels:
        return cv2.blur(values, (2 * line, 2 * line))

    # Paper, with or without words on it, has one grey that most of its neighbours share.
    plain = (cv2.max(*ink.steps(grey)) == 0 for grey in (old, new))
    shaded = cv2.max(*(mean(part.astype(np.float32)) for part in plain)) < 0.4
    a, b = old.astype(np.float32), new.astype(np.float32)
    spread_a, spread_b = (mean(grey * grey) - mean(grey) ** 2 for grey in (a, b))
    together = mean(a * b) - mean(a) * mean(b)
    relief = cv2.min(spread_a, spread_b) > FAINTEST_RELIEF**2
    return float((shaded & relief & (together**2 < 0.6 * spread_a * spread_b)).mean())
