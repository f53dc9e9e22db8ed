"""Says whether a target is still what a frame showed.

It is, only if every difference in the target and its context is explained:

- a new colour, a ring or a caret leaves the ink as it was, and so is no difference;
- our own hover or input explains what we saw it change, unless that replaced the target's label;
- motion explains an animation, or a figure that keeps changing beside the target.

Nothing explains a row that has moved, or the loss of what tells a target from its look-alikes.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from typing import Literal

import cv2
import numpy as np

from trueaim.aim import ink
from trueaim.aim.geometry import Point, Rect, merge
from trueaim.aim.pixels import Pixels, Sample
from trueaim.aim.target import Context, Target, matches, surroundings

Cause = Literal["hover", "press", "typing", "drag", "scroll", "wait"]
Movement = Literal["animation", "beat"]
FIGURE_LINES = 6
"""The widest change that is a figure, such as a price or a time, and not a name."""
NOISE = 2

COVERED = "something now covers it"
CHANGED = "it looks different now"
RENAMED = "what is beside or above it has changed"
SCROLLED = "it has scrolled away"


@dataclass(frozen=True)
class OwnChange:
    """One area, in grey, before and after something that we did."""

    cause: Cause
    time: float
    before: Sample
    after: Sample
    shift: Point | None = None
    """How far a scroll moved the content."""


@dataclass(frozen=True)
class Witnesses:
    """What is known of the time since the frame."""

    own: Sequence[OwnChange] = ()
    movement: Callable[[Rect], Movement | None] = field(default=lambda _: None)
    """How an area keeps changing by itself, if it does."""
    spreads: Callable[[Rect], bool] = field(default=lambda _: False)
    """Whether one place after another in an area keeps changing."""
    hidden: Sequence[Rect] = ()
    """Where the target's window does not show."""
    pointer: Point | None = None
    """Where it was in the frame."""
    editable: bool = False
    """The target is a text field, so its text is not its label."""
    same_focus: bool = True
    """A window that loses the focus fades, as it would under a dialog's backdrop."""


def why_stale(target: Target, now: Sample, known: Witnesses) -> str | None:
    """How the target differs in `now`, which shows the same area, or None if it is still there."""
    return _Comparison(target, now, known).reason()


class _Comparison:
    def __init__(self, target: Target, now: Sample, known: Witnesses) -> None:
        self.target, self.seen, self.known = target, target.seen, known
        if known.hidden:
            now = self._unhidden(Sample(now.area, now.pixels.copy()))
        self.now, self.area = now, surroundings(target.area, now.area)
        old, new = (sample.crop(self.area).pixels for sample in (self.seen, now))
        self.differs = Sample(self.area, (cv2.absdiff(old, new) > NOISE).view(np.uint8))

    def reason(self) -> str | None:
        if any(map(self._carried_off, self.known.own)):
            return SCROLLED
        if not cv2.countNonZero(self.differs.pixels):
            return None
        if self._veiled():
            return COVERED
        if self._repainted():
            return CHANGED
        lost, added = self._changed_phrases()
        if not self._itself_kept(lost, added):
            return CHANGED
        own = self.target.label + self.target.label_among(added)
        lost, added = ([p for p in some if p not in own] for some in (lost, added))
        hovered = [p for p in lost + added if self._causes(p) == {"hover"}]
        # If other rows changed as the pointer came, that was no hover.
        if all(self._level_with_pointer(phrase.centre) for phrase in hovered):
            lost, added = ([p for p in some if p not in hovered] for some in (lost, added))
        if not (lost or added):
            return None
        return None if self._name_kept(lost, added) else RENAMED

    @cached_property
    def _unhovered(self) -> Sample:
        """The target and what is close to it, as they were before our latest hover."""
        area = self.target.area.grow(5 * self.target.line).clip(self.area)
        picture = Sample(area, self.now.crop(area).pixels.copy())
        for change in takewhile(lambda change: change.cause == "hover", reversed(self.known.own)):
            part = change.after.area.clip(area)
            before, after = change.before.crop(part).pixels, change.after.crop(part).pixels
            ours = picture.crop(part).pixels == after
            picture.crop(part).pixels[ours] = before[ours]
        return picture

    def _repainted(self) -> bool:
        """Whether the picture that the target lies on has become another."""
        area = self.target.point.around(10 * self.target.line, 8 * self.target.line).clip(self.area)
        if cv2.countNonZero(self.differs.crop(area).pixels) < 0.4 * area.area:
            return False
        # A button that has words of its own is not named by what lies behind it.
        if self.target.box and self.target.label and self.target.box.width > 3 * self.target.line:
            return False
        area = area.clip(self._unhovered.area)
        old, new = self.seen.crop(area).pixels, self._unhovered.crop(area).pixels
        shown = ink.curves_lost(old, self.now.crop(area).pixels)
        if not shown or (cv2.absdiff(old, new) > NOISE).mean() < 0.4 or self._is_ours(area):
            return False
        moved = min(ink.curves_lost(old, new), ink.curves_lost(new, old)) > self.target.line
        return moved and self.known.movement(area) != "animation"

    def _level_with_pointer(self, point: Point) -> bool:
        """Hover changes the row that the pointer left, and the row that it came to."""
        pointers = filter(None, (self.target.point, self.known.pointer))
        return any(abs(point.y - pointer.y) <= 1.5 * self.target.line for pointer in pointers)

    def _changed_phrases(self) -> tuple[list[Rect], list[Rect]]:
        """Those of the frame that no longer show, and those that are new."""
        reach = self.target.line
        if self._only_hovered():
            areas = [self.target.area.grow(reach)]
        else:
            tiles = cv2.dilate(self.differs.pixels, np.ones((9, 9), np.uint8))[::8, ::8].copy()
            boxes = (Rect(*(8 * n for n in box)).shift(*self.area[:2]) for box in ink.pieces(tiles))
            # The margin takes in whole phrases, of which one digit may be all that differs.
            areas = merge((box.grow(16 * reach, 2 * reach) for box in boxes), 0)

        def sort(old: Sample, new: Sample) -> dict[Rect, bool]:
            found = (p for area in areas for p in ink.phrases(old.crop(area.clip(self.area))))
            found = (p for p in found if max(p.size) > 0.45 * reach)
            return {p: ink.stays(p, old, new) for p in found if self.differs.crop(p).pixels.any()}

        def gone(these: dict[Rect, bool], those: dict[Rect, bool]) -> list[Rect]:
            # A close-fitting highlight or ring joins a phrase's box, in one picture only.
            kept = [phrase.grow(2, 5) for phrase in those if those[phrase]]
            return [p for p in these if not these[p] and not any(box.covers(p) for box in kept)]

        then, now = sort(self.seen, self.now), sort(self.now, self.seen)
        return gone(then, now), gone(now, then)

    def _only_hovered(self) -> bool:
        """The usual case, in which nothing but the target itself need be read."""
        unexplained = Sample(self.area, self.differs.pixels.copy())
        for change in self.known.own:
            box = change.before.area.clip(self.area)
            if change.cause == "hover" and box.area and box.height <= 7 * self.target.line:
                pairs = (self.seen, change.before), (self.now, change.after)
                exact = all(
                    np.array_equal(a.crop(box).pixels, b.crop(box).pixels) for a, b in pairs
                )
                if exact and self._level_with_pointer(box.centre):
                    unexplained.crop(box).pixels[:] = 0
        return not cv2.countNonZero(unexplained.pixels)

    def _itself_kept(self, lost: list[Rect], added: list[Rect]) -> bool:
        target = self.target
        lost = [p for p in target.label if not ink.stays(p, self.seen, self.now)]
        # Our hover's new colours must not hide a change that came before it.
        lost += [p for p in target.label if p not in lost and self._changed_unhovered(p)]
        everything, added = added, target.label_among(added)
        if target.label and not lost:
            # A hover may add an icon beside the label, but not under the pointer.
            added = [p for p in added if p.grow(2).holds(target.point) or not self._is_ours(p)]
            added = [p for p in added if not any(map(p.overlaps, target.label)) or self._grew(p)]
        shape_kept = bool(target.label) or self._shape_kept(everything)
        if shape_kept and not (lost or added):
            return True
        changes = lost + added or [target.area]
        if all(map(self._is_animated, changes)):
            return True
        causes = [self._causes(phrase) for phrase in changes]
        if not all(causes):
            return False
        ours = set().union(*causes)
        if ours == {"hover"} and lost:
            return all(ink.resembles(phrase, self.seen, self.now) for phrase in lost)
        if not target.box:
            return not target.label and ours <= {"drag", "typing", "hover"} and ours != {"hover"}
        # A box that we filled, emptied or ticked is still the same box.
        tick = max(target.box.size) <= 3 * target.line
        refilled = self.known.editable or tick or not (target.label and added)
        return (
            refilled and (tick or ours != {"hover"}) and target.outline_kept(target.box, self.now)
        )

    def _changed_unhovered(self, phrase: Rect) -> bool:
        # A tooltip that lay over it has gone with the hover, and left it as it was.
        if not self.differs.crop(phrase).pixels.any():
            return False
        return not ink.stays(phrase, self.seen, self._unhovered) and not self._is_ours(phrase)

    def _grew(self, phrase: Rect) -> bool:
        """Whether the label has gained letters, and has not merely had an icon put beside it."""
        return self._causes(phrase) != {"hover"}

    def _shape_kept(self, added: list[Rect]) -> bool:
        """A target with no ink is known by its outline, or by having none."""
        target = self.target
        if not self.differs.crop(target.area.grow(2)).pixels.any():
            return True
        if target.box:
            unhovered = self._unhovered.crop(target.box.grow(2))
            if np.array_equal(unhovered.pixels, self.seen.crop(unhovered.area).pixels):
                return True
            return target.outline_kept(target.box, self.now) and not self._recoloured(target.box)
        # A dot or a handle is too small to be a phrase.
        dot = target.point.around(9, 9)
        if ink.curves_lost(*(s.crop(dot.grow(3)).pixels for s in (self.seen, self._unhovered))):
            corners = cv2.min(*ink.steps(self.seen.crop(dot).pixels)) >= ink.FAINTEST_INK
            if corners.any() and not self.known.movement(dot) and not self._is_ours(dot):
                return False
        after = Target(self.now, target.point)
        if after.box and any(map(after.box.covers, added)) and not self._is_ours(added[0]):
            return False
        if not self._recoloured(target.area):
            return True
        # A highlight on its row or cell is no new shape.
        shapes = ((one, one.panel) for one in (target, after) if one.panel.height > 4 * one.line)
        return all(
            one.outline_kept(shape, self.now if one is target else self.seen)
            for one, shape in shapes
        )

    def _recoloured(self, box: Rect) -> bool:
        """A plain shape's colour is its label, unless we changed it."""
        face = box.grow(-(min(box.size) // 4))
        old, new = (sample.crop(face).pixels for sample in (self.seen, self.now))
        swatch = box == self.target.box and box.width < 3 * box.height
        tint = NOISE if swatch else 2 * ink.FAINTEST_LINE
        if abs(np.median(old) - np.median(new)) <= tint:
            return False
        level = np.median(old)
        for change in self.known.own:
            before, after = change.before.crop(face).pixels, change.after.crop(face).pixels
            if before.size and abs(np.median(before) - level) <= tint:
                level = np.median(after)
        return bool(abs(level - np.median(new)) > tint)

    def _name_kept(self, lost: list[Rect], added: list[Rect]) -> bool:
        target, context = self.target, self.target.context(self.now)
        lost, added = (list(filter(context.holds, some)) for some in (lost, added))
        nameless = bool(context.twins) or not target.label
        for phrases, old, new in ((lost, self.seen, self.now), (added, self.now, self.seen)):
            for phrase in phrases:
                if not (self._is_ours(phrase) or self._is_motion(phrase, context)):
                    return False
                if (nameless or context.in_row(phrase)) and self._moved(phrase, old, new):
                    return False
        lost = [
            phrase for phrase in lost if not (self._restyled(phrase) or self._is_animated(phrase))
        ]
        return not (nameless and lost) or self._still_told_apart(lost, context)

    def _still_told_apart(self, lost: list[Rect], context: Context) -> bool:
        target = self.target
        names = [p for p in target.phrases if context.holds(p) and p not in target.label]
        kept = [p for p in names if not any(map(p.overlaps, lost))]
        if not context.twins:
            if all(self._causes(p) == {"hover"} or self._is_motion(p, context) for p in lost):
                return True
            nearest = min(names, key=lambda p: p.distance(target.area.centre), default=None)
            return nearest in kept if target.box else bool(kept)

        def differs(phrase: Rect, twin: Point) -> bool:
            # Words in a side panel are no part of the row: the twin has none in that place.
            there = phrase.shift(*twin)
            picture = self.seen if twin in target.twins else self.now
            found = ink.phrases(picture.crop(there.grow(target.line)))
            level = any(abs(p.centre.y - there.centre.y) <= target.line / 4 for p in found)
            return level and not ink.stays(phrase, self.seen, picture, *twin)

        twins = sorted(context.twins, key=lambda twin: abs(twin.x) + abs(twin.y))[:8]
        # Its name is the first thing that none of them shares.
        words = [p for p in names if p.width >= 1.5 * target.line] + target.label
        words.sort(key=lambda p: (not context.in_row(p), p.x if context.in_row(p) else -p.y))
        name = next((p for p in words if all(differs(p, twin) for twin in twins)), None)
        return name in kept + target.label

    def _restyled(self, phrase: Rect) -> bool:
        return self._causes(phrase) == {"hover"} and ink.resembles(phrase, self.seen, self.now)

    def _is_ours(self, phrase: Rect) -> bool:
        return bool(self._causes(phrase))

    def _causes(self, phrase: Rect) -> set[Cause]:
        """What we did to bring this place from the frame's look to today's. Empty if we did not."""
        box = phrase.grow(1).clip(self.area)
        replay = Sample(box, self.seen.crop(box).pixels.copy())
        causes: set[Cause] = set()
        for change in self.known.own:
            part = box.clip(change.before.area)
            if part.area and change.cause not in ("scroll", "wait"):
                before, after = change.before.crop(part).pixels, change.after.crop(part).pixels
                if ink.same(replay.crop(part).pixels, before):
                    replay.crop(part).pixels[:] = after
                    causes |= set() if ink.same(before, after) else {change.cause}
        return (
            causes if ink.same(self._unhidden(replay).pixels, self.now.crop(box).pixels) else set()
        )

    def _unhidden(self, picture: Sample) -> Sample:
        """Paints the hidden areas as the frame had them, so that they make no difference."""
        for box in self.known.hidden:
            picture.crop(box).pixels[:] = self.seen.crop(box.clip(picture.area)).pixels
        return picture

    def _is_motion(self, phrase: Rect, context: Context) -> bool:
        line, changed = self.target.line, self._changed_part(phrase)
        figure = changed.width <= FIGURE_LINES * line
        in_row = context.in_row(phrase)
        # One cell of a table of live figures may have changed only once.
        if (figure or not in_row) and self.known.spreads(
            phrase.grow(9 * line, 9 * line if not figure else 25 * line)
        ):
            return True
        if figure or (self.target.label and not context.twins and not in_row):
            return self.known.movement(changed) is not None
        return self.known.movement(changed) == "animation"

    def _is_animated(self, phrase: Rect) -> bool:
        """A spinner or a video has no label to check. Words that keep changing do."""
        line = self.target.line
        if phrase.width > 1.6 * phrase.height and phrase.height < 2 * line:
            above_and_below = (phrase.shift(0, way * 3 * line // 2) for way in (-1, 1))
            if not any(self.differs.crop(box).pixels.mean() > 0.5 for box in above_and_below):
                return False
        if self.known.movement(self._changed_part(phrase)) != "animation":
            return False
        return not self._moved(phrase, self.seen, self.now)

    def _changed_part(self, phrase: Rect) -> Rect:
        part = self.differs.crop(phrase)
        return Rect(*cv2.boundingRect(part.pixels)).shift(*part.area[:2])

    def _moved(self, phrase: Rect, old: Sample, new: Sample) -> bool:
        """Whether a phrase of `old` shows in `new` at a place in its column where it did not."""
        if phrase.width < 2 * self.target.line:
            return False
        box = phrase.grow(1).clip(old.area)
        column = new.crop(Rect(box.x, new.area.y, box.width, new.area.height))
        shifts = (corner.y - box.y for corner in matches(old.crop(box).pixels, column, 0.9, 4))
        if self.known.pointer and self._causes(phrase) == {"hover"}:
            # What a hover reveals goes from row to row with the pointer.
            hovered = self.known.pointer.y - box.centre.y
            shifts = (dy for dy in shifts if abs(dy - hovered) > 1.5 * self.target.line)
        return any(
            abs(dy) > box.height // 2
            and ink.stays(phrase, old, new, 0, dy)
            and not ink.stays(phrase, old, old, 0, dy)
            for dy in shifts
        )

    def _veiled(self) -> bool:
        """A dialog's backdrop weakens every edge under it by the same share."""
        target = self.target
        near = target.area.grow(20 * target.line, 12 * target.line).clip(self.area)
        face = Rect.hull(target.label or [target.area.grow(2)])
        if (target.label or target.box) and not self.differs.crop(face).pixels.any():
            return False
        foreign = Sample(near, self.differs.crop(near).pixels.copy())
        for change in self.known.own:
            if change.cause == "hover":
                foreign.crop(change.before.area).pixels[:] = 0
        share = cv2.countNonZero(foreign.pixels) / near.area
        if share > 0.7:
            corners = (Rect(x, near.centre.y, 9, 9) for x in (near.x, near.right - 9))
            return any(self.known.movement(corner) != "animation" for corner in corners)
        # A window that loses the focus fades its text too, but keeps its background.
        if not share or (share < 0.5 and not self.known.same_focus):
            return False
        was, now = (cv2.max(*ink.steps(s.crop(near).pixels)) for s in (self.seen, self.now))
        edges = was >= 3 * ink.FAINTEST_INK
        row = Rect(near.x, target.area.y, near.width, target.area.height).grow(target.line // 2)
        # A highlight changes one row, and tells nothing.
        edges[row.within(near)] = False
        kept: Pixels = (now / np.maximum(was, 1))[edges]
        kept[foreign.pixels[edges] == 0] = 1
        if len(kept) < 50 or not (kept > 0.05).any():
            return False
        usual = float(np.median(kept[kept > 0.05]))
        return usual < 0.95 and bool((abs(kept - usual) < 0.08).mean() > 0.4)

    def _carried_off(self, change: OwnChange) -> bool:
        """Whether we scrolled the target's place, and its pixels cannot show that it stayed."""
        target = self.target
        if not change.shift or not change.before.area.holds(target.point):
            return False
        box = target.area.grow(2 * target.line, 0).clip(change.before.area)
        moved = box.shift(*change.shift)
        source = box if change.before.area.covers(moved) else box.shift(*(-n for n in change.shift))
        old, new = change.before.crop(source), change.after.crop(source.shift(*change.shift))
        net = [c.shift for c in self.known.own if c.shift and c.before.area.holds(target.point)]
        returned = not any(map(sum, zip(*net, strict=True)))
        return not returned and np.array_equal(old.pixels, new.pixels)
