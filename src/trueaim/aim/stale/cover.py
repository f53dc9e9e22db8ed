"""Two ways to lose a target whose ink is still in place: a backdrop, and a scroll."""

import cv2
import numpy as np

from trueaim.aim import ink
from trueaim.aim.geometry import Rect
from trueaim.aim.pixels import Pixels, Sample
from trueaim.aim.stale.differences import Differences
from trueaim.aim.stale.witnesses import OwnChange

MIDDLE = (64, 216)
"""The grey levels that are neither nearly black nor nearly white."""


def veiled(found: Differences) -> bool:
    """A dialog's backdrop weakens every edge under it by the same share."""
    target = found.target
    near = target.area.grow(20 * target.line, 12 * target.line).clip(found.area)
    face = Rect.hull(target.label or [target.area.grow(2)])
    if (target.label or target.box) and not found.differs.crop(face).pixels.any():
        return False
    # It is nearly black or white, so it leaves no middle shade as it was.
    shades = found.seen.crop(face).pixels[found.differs.crop(face).pixels == 0]
    if np.count_nonzero((shades > MIDDLE[0]) & (shades < MIDDLE[1])) > 0.1 * face.area:
        return False
    paper = (np.median(picture.crop(near).pixels) for picture in (found.seen, found.now))
    # A window that loses the focus fades its text too, but hardly its background.
    if not found.known.same_focus and abs(np.subtract(*paper)) <= ink.FAINTEST_LINE:
        return False
    everywhere = cv2.countNonZero(found.differs.pixels) > 0.9 * found.area.area
    if not everywhere and _inverted(found, target.area.grow(15 * target.line, 2 * target.line)):
        return False
    unhovered = Sample(near, np.ones(near.size[::-1], bool))
    for change in found.known.own:
        if change.cause == "hover":
            unhovered.crop(change.before.area).pixels[:] = False
    share = np.count_nonzero(found.differs.crop(near).pixels & unhovered.pixels) / near.area
    if share > 0.7 and cv2.countNonZero(found.differs.pixels) > 0.4 * found.area.area:
        corners = (Rect(x, near.centre.y, 9, 9) for x in (near.x, near.right - 9))
        return any(found.known.movement(corner) != "animation" for corner in corners)
    if not share:
        return False
    was, now = (cv2.max(*ink.steps(s.crop(near).pixels)) for s in (found.seen, found.now))
    # Outlines that it has faded pass for rings, and so look as they did.
    edges = (was >= 3 * ink.FAINTEST_INK) & unhovered.pixels & ~found.restored(near)
    row = Rect(near.x, target.area.y, near.width, target.area.height).grow(target.line // 2)
    # A highlight changes one row, and tells nothing.
    edges[row.within(near)] = False
    kept: Pixels = (now / np.maximum(was, 1))[edges]
    # An edge that has gone, as a live chart's does, tells nothing either.
    kept = kept[kept > 0.05]
    if len(kept) < 50:
        return False
    usual = float(np.median(kept))
    return usual < 0.95 and bool((abs(kept - usual) < 0.08).mean() > 0.4)


def _inverted(found: Differences, area: Rect) -> bool:
    """A selection may darken paper and lighten its words. A backdrop moves all shades one way."""
    old, now = (sample.crop(area.clip(found.area)).pixels for sample in (found.seen, found.now))
    # What shows only with our hover, or only without it, is the hover's doing.
    both = now, found.unhovered_at(area).pixels
    ways = (cv2.subtract(old, cv2.max(*both)), cv2.subtract(cv2.min(*both), old))
    # A control that our hover has lifted is lighter on one side and darker on the other.
    for way in ways * bool(found.target.box):
        way[found.target.area.grow(ink.WOBBLE).within(area.clip(found.area))] = 0
    return all(np.count_nonzero(way > MIDDLE[0]) > 4 * found.target.line for way in ways)


def scrolled_away(found: Differences, change: OwnChange) -> bool:
    """Whether we scrolled the target's place, and its pixels cannot show that it stayed."""
    target = found.target
    if not change.shift or not change.before.area.holds(target.point):
        return False
    box = target.area.grow(2 * target.line, 0).clip(change.before.area)
    moved = box.shift(*change.shift)
    source = box if change.before.area.covers(moved) else box.shift(*(-n for n in change.shift))
    old, new = change.before.crop(source), change.after.crop(source.shift(*change.shift))
    net = [c.shift for c in found.known.own if c.shift and c.before.area.holds(target.point)]
    returned = not any(map(sum, zip(*net, strict=True)))
    return not returned and np.array_equal(old.pixels, new.pixels)
