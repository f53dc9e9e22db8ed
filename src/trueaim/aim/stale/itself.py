"""Whether the target itself is as it was: its label, its outline, or the picture it lies on."""

import cv2
import numpy as np

from trueaim.aim import ink
from trueaim.aim.geometry import Rect
from trueaim.aim.stale.differences import NOISE, Differences
from trueaim.aim.target import Target


def itself_kept(found: Differences, added: list[Rect]) -> bool:
    target = found.target
    lost = [p for p in target.label if not ink.stays(p, found.seen, found.now)]
    # Our hover's new colours must not hide a change that came before it.
    lost += [p for p in target.label if p not in lost and _changed_unhovered(found, p)]
    everything, added = added, target.label_among(added)
    if target.label and not lost:
        # A hover may add an icon beside the label, but not under the pointer.
        added = [p for p in added if p.grow(2).holds(target.point) or not found.is_ours(p)]
        added = [p for p in added if not any(map(p.overlaps, target.label)) or _grew(found, p)]
    shape_kept = bool(target.label) or _shape_kept(found, everything)
    if shape_kept and not (lost or added):
        return True
    changes = lost + added or [target.area]
    if all(map(found.is_animated, changes)):
        return True
    causes = [found.causes(phrase) for phrase in changes]
    if not all(causes):
        return False
    ours = set().union(*causes)
    if ours == {"hover"} and lost:
        return all(ink.resembles(phrase, found.seen, found.now) for phrase in lost)
    if not target.box:
        return not target.label and ours <= {"drag", "typing", "hover"} and ours != {"hover"}
    # A box that we filled, emptied or ticked is still the same box.
    tick = max(target.box.size) <= 3 * target.line
    refilled = found.known.editable or tick or not (target.label and added)
    return refilled and (tick or ours != {"hover"}) and target.outline_kept(target.box, found.now)


def _changed_unhovered(found: Differences, phrase: Rect) -> bool:
    # A tooltip that lay over it has gone with the hover, and left it as it was.
    if not found.differs.crop(phrase).pixels.any():
        return False
    return not ink.stays(phrase, found.seen, found.unhovered) and not found.is_ours(phrase)


def _grew(found: Differences, phrase: Rect) -> bool:
    """Whether the label has gained letters, and has not merely had an icon put beside it."""
    return found.causes(phrase) != {"hover"}


def _shape_kept(found: Differences, added: list[Rect]) -> bool:
    """A target with no ink is known by its outline, or by having none."""
    target = found.target
    if not found.differs.crop(target.area.grow(2)).pixels.any():
        return True
    if target.box:
        unhovered = found.unhovered.crop(target.box.grow(2))
        if np.array_equal(unhovered.pixels, found.seen.crop(unhovered.area).pixels):
            return True
        swatch = target.box.width < 3 * target.box.height
        other_colour = swatch and _recoloured(found, target.box, NOISE)
        return target.outline_kept(target.box, found.now) and not other_colour
    # A dot or a handle is too small to be a phrase.
    dot = target.point.around(9, 9)
    if ink.curves_lost(*(s.crop(dot.grow(3)).pixels for s in (found.seen, found.unhovered))):
        corners = cv2.min(*ink.steps(found.seen.crop(dot).pixels)) >= ink.FAINTEST_INK
        if corners.any() and not found.known.movement(dot) and not found.is_ours(dot):
            return False
    after = Target(found.now, target.point)
    if after.box and any(map(after.box.covers, added)) and not found.is_ours(added[0]):
        return False
    if not _recoloured(found, target.area, 2 * ink.FAINTEST_LINE):
        return True
    # A highlight on its row or cell is no new shape.
    shapes = ((one, one.panel) for one in (target, after) if one.panel.height > 4 * one.line)
    return all(
        one.outline_kept(shape, found.now if one is target else found.seen) for one, shape in shapes
    )


def _recoloured(found: Differences, box: Rect, tint: int) -> bool:
    """A plain shape's colour is its label, unless we changed it."""
    face = box.grow(-(min(box.size) // 4))
    old, new = (sample.crop(face).pixels for sample in (found.seen, found.now))
    if abs(np.median(old) - np.median(new)) <= tint:
        return False
    level = np.median(old)
    for change in found.known.own:
        before, after = change.before.crop(face).pixels, change.after.crop(face).pixels
        if before.size and abs(np.median(before) - level) <= tint:
            level = np.median(after)
    return bool(abs(level - np.median(new)) > tint)


def repainted(found: Differences) -> bool:
    """Whether the picture that the target lies on has become another."""
    area = found.target.point.around(10 * found.target.line, 8 * found.target.line).clip(found.area)
    if cv2.countNonZero(found.differs.crop(area).pixels) < 0.4 * area.area:
        return False
    # A button that has words of its own is not named by what lies behind it.
    if found.target.box and found.target.label and found.target.box.width > 3 * found.target.line:
        return False
    area = area.clip(found.unhovered.area)
    old, new = found.seen.crop(area).pixels, found.unhovered.crop(area).pixels
    shown = ink.curves_lost(old, found.now.crop(area).pixels)
    if not shown or (cv2.absdiff(old, new) > NOISE).mean() < 0.4 or found.is_ours(area):
        return False
    moved = min(ink.curves_lost(old, new), ink.curves_lost(new, old)) > found.target.line
    return moved and found.known.movement(area) != "animation"
