"""Whether the target itself is as it was: its label, its outline, or the picture it lies on."""

import cv2
import numpy as np

from trueaim.aim import ink
from trueaim.aim.geometry import Rect
from trueaim.aim.pixels import Sample
from trueaim.aim.stale.differences import NOISE, Differences
from trueaim.aim.target import LARGEST_CONTROL, Target


def itself_kept(found: Differences, added: list[Rect]) -> bool:
    target = found.target
    lost = [p for p in target.label if not ink.stays(p, found.seen, found.now)]
    # Our hover's new colours must not hide a change that came before it.
    lost += [p for p in target.label if p not in lost and found.changed_unhovered(p)]
    everything, added = added, found.new_label(added)
    if target.label and not lost:
        # A hover may add an icon beside the label, but not under the pointer.
        added = [p for p in added if p.grow(2).holds(target.point) or not found.is_ours(p)]
        added = [p for p in added if not ink.is_drawing(p, target.line)]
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
        return all(_still_reads(found, phrase) for phrase in lost)
    if not target.box:
        return not target.label and ours <= {"drag", "typing", "hover"} and ours != {"hover"}
    # A box that we filled, emptied or ticked is still the same box.
    tick = max(target.box.size) <= 3 * target.line
    refilled = found.known.editable or tick or not (target.label and added)
    return refilled and (tick or ours != {"hover"}) and target.outline_kept(target.box, found.now)


def _still_reads(found: Differences, phrase: Rect) -> bool:
    """Under our hover. A pale icon beside the words has other edges on a dark highlight."""
    if ink.resembles(phrase, found.seen, found.now):
        return True
    icon, *words = ink.parts(phrase, found.seen) or [phrase]
    if not words or icon.height <= Rect.hull(words).height or icon.holds(found.target.point):
        return False
    return ink.stays(Rect.hull(words), found.seen, found.now)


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
        swatch = target.box.width < 3 * target.box.height and not _is_paper(found, target.box)
        other_colour = swatch and _recoloured(found, target.box, NOISE)
        kept = target.outline_kept(target.box, found.now) or _has_crept(found, target.box)
        return kept and not other_colour
    # A dot or a handle is too small to be a phrase.
    dot = target.point.around(9, 9)
    if ink.lost_curves(*(s.crop(dot.grow(3)).pixels for s in (found.seen, found.unhovered))).any():
        corners = cv2.min(*ink.steps(found.seen.crop(dot).pixels)) >= ink.FAINTEST_INK
        if corners.any() and not found.known.movement(dot) and not found.is_ours(dot):
            return False
    if _redrawn(found, target.point.around(3 * target.line // 2, 3 * target.line // 2)):
        return False
    after = Target(found.now, target.point)
    inside = [phrase for phrase in added if after.box and after.box.covers(phrase)]
    if not all(map(found.is_ours, inside)):
        return False
    if not _recoloured(found, target.area, 2 * ink.FAINTEST_LINE):
        return True
    # A highlight on its row or cell is no new shape.
    return all(
        one.outline_kept(one.panel, other) or _is_highlight(one, other)
        for one, other in ((target, found.now), (after, found.seen))
    )


def _has_crept(found: Differences, box: Rect) -> bool:
    """Whether it has moved a little and is still under the point: a player's thumb by itself, or a
    field because we scrolled its neighbour into view."""
    now = Target(found.now, found.target.point).box
    if not now or max(now.area, box.area) > 1.3 * min(now.area, box.area):
        return False
    both = Rect.hull([box, now]).grow(2)
    ours = 2 * now.clip(box).area > box.area and bool(found.causes(both) - {"hover"})
    return ours or found.known.movement(both) is not None


def _redrawn(found: Differences, area: Rect) -> bool:
    """Whether strokes have changed on the same paper. A sign of bare lines is read as no phrase."""
    old, new = (sample.crop(area).pixels for sample in (found.seen, found.unhovered))
    if found.foreign_share(area) > 0.4 or np.ptp(old) < ink.FAINTEST_INK or ink.same(old, new):
        return False
    return not (found.known.movement(area) or found.is_ours(area))


def _is_highlight(target: Target, other: Sample) -> bool:
    shape = target.panel
    words = [phrase for phrase in target.phrases if shape.covers(phrase)]
    low = shape.height <= (LARGEST_CONTROL[1] if words else 4) * target.line
    return low and (
        shape.height <= 4 * target.line or all(ink.stays(p, target.seen, other) for p in words)
    )


def _is_paper(found: Differences, box: Rect) -> bool:
    """Whether it has the colour of what adjoins it, before and after, as an empty cell has."""
    steps = ((box.width, 0), (-box.width, 0), (0, box.height), (0, -box.height))
    beside = [box.shift(*step) for step in steps if found.area.covers(box.shift(*step))]

    def blends(picture: Sample, other: Rect) -> bool:
        own, theirs = (np.median(picture.crop(one).pixels) for one in (box, other))
        return bool(abs(own - theirs) <= NOISE)

    now = found.unhovered_at(box.grow(*box.size))
    return any(blends(found.seen, other) and blends(now, other) for other in beside)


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
