"""What differs round a target since its frame, and what made each difference."""

from functools import cached_property
from itertools import takewhile

import cv2
import numpy as np

from trueaim.aim import ink
from trueaim.aim.geometry import Point, Rect, merge
from trueaim.aim.pixels import Pixels, Sample
from trueaim.aim.stale.rings import rings
from trueaim.aim.stale.tooltips import SHADOW, tooltips
from trueaim.aim.stale.witnesses import Cause, Witnesses
from trueaim.aim.target import LARGEST_CONTROL, Target, matches

NOISE = 2


class Differences:
    def __init__(self, target: Target, now: Sample, known: Witnesses) -> None:
        self.target, self.seen, self.known = target, target.seen, known
        self.area = target.surroundings.clip(now.area)
        self._hidden, self._rings = list(known.hidden), list[Sample]()
        self._look_at(now)
        if not self._only_hovered:
            self._hidden += (covers := self._tooltips())
            self._rings = rings(self.seen.crop(self.area), self.unhovered_at(self.area))
            if covers or self._rings:
                self._look_at(now)

    def _tooltips(self) -> list[Rect]:
        """What one hid in the frame did not name the target for the model. A new box counts only
        below the pointer, as above it, it may be a new question."""
        target, pointer, now = self.target, self.known.pointer, self.now.crop(self.area)
        gone = tooltips(self.seen, now, pointer) if pointer else []
        come = (
            box
            for point in {target.point, pointer or target.point}
            for box in tooltips(now, self.seen, point)
            if box.y > point.y and not target.is_hidden_by(box.grow(-SHADOW))
        )
        return [box for box in (*gone, *come) if not box.holds(target.point)]

    def new_label(self, added: list[Rect]) -> list[Rect]:
        """Those of the new phrases that are in the label's place. Its outline may be a whole
        toolbar's, and hold a clock too."""
        target = self.target
        wide = target.label and target.box and Rect.hull(target.label).width < target.box.width / 8
        found = target.label_among(added + target.label * bool(wide), self.now)
        return [p for p in found if p in added or p not in target.label]

    def _look_at(self, now: Sample) -> None:
        self._shown, self.now = now, self._unhidden(now)
        old, new = (sample.crop(self.area).pixels for sample in (self.seen, self.now))
        self.differs = Sample(self.area, (cv2.absdiff(old, new) > NOISE).view(np.uint8))

    @cached_property
    def unhovered(self) -> Sample:
        """The target and what is close to it, as they were before our latest hover."""
        return self.unhovered_at(self.target.area.grow(5 * self.target.line))

    def unhovered_at(self, area: Rect) -> Sample:
        area = area.clip(self.area)
        picture = Sample(area, self.now.crop(area).pixels.copy())
        for change in takewhile(lambda change: change.cause == "hover", reversed(self.known.own)):
            part = change.after.area.clip(area)
            before, after = change.before.crop(part).pixels, change.after.crop(part).pixels
            ours = picture.crop(part).pixels == after
            picture.crop(part).pixels[ours] = before[ours]
        return self._unhidden(picture)

    def changed_unhovered(self, phrase: Rect) -> bool:
        # A tooltip that lay over it has gone with the hover, and left it as it was.
        if not self.differs.crop(phrase).pixels.any():
            return False
        before = self.unhovered_at(phrase.grow(self.target.line))
        if ink.stays(phrase, self.seen, before) or self.is_ours(phrase):
            return False
        # A player's controls hide, and our hover brings them back. Other words would be alike.
        was, then = (picture.crop(phrase.grow(1)).pixels for picture in (self.seen, before))
        return bool(ink.phrases(before.crop(phrase.grow(2)))) or ink.likeness(was, then).max() > 0.5

    def level_with_pointer(self, point: Point) -> bool:
        """Hover changes the row that the pointer left, and the row that it came to."""
        pointers = filter(None, (self.target.point, self.known.pointer))
        return any(abs(point.y - pointer.y) <= 1.5 * self.target.line for pointer in pointers)

    def changed_phrases(self) -> tuple[list[Rect], list[Rect]]:
        """Those of the frame that no longer show, and those that are new."""
        reach = self.target.line
        if self._only_hovered:
            areas = [self.target.area.grow(reach)]
        else:
            tiles = cv2.dilate(self.differs.pixels, np.ones((9, 9), np.uint8))[::8, ::8].copy()
            boxes = (Rect(*(8 * n for n in box)).shift(*self.area[:2]) for box in ink.pieces(tiles))
            # The margin takes in whole phrases, of which one digit may be all that differs.
            areas = merge((box.grow(16 * reach, 2 * reach) for box in boxes), 0)

        def sort(old: Sample, new: Sample) -> dict[Rect, bool]:
            found = (p for area in areas for p in ink.phrases(old.crop(area.clip(self.area))))
            large = [p for p in found if max(p.size) > 0.45 * reach]
            return {
                p: not self.differs.crop(p).pixels.any()
                or ink.stays(p, old, new)
                or _pattern_stays(p, large, old, new, reach)
                for p in large
            }

        def gone(these: dict[Rect, bool], those: dict[Rect, bool]) -> list[Rect]:
            return [p for p in these if not these[p] and not _regrouped(p, those)]

        then, now = sort(self.seen, self.now), sort(self.now, self.seen)
        # A row's new colours must not hide a digit that changed before our hover.
        for phrase in then:
            if then[phrase] and self.level_with_pointer(phrase.centre):
                then[phrase] = not self.changed_unhovered(phrase)
        return gone(then, now), gone(now, then)

    @cached_property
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
                if exact and self.level_with_pointer(box.centre):
                    unexplained.crop(box).pixels[:] = 0
        return not cv2.countNonZero(unexplained.pixels)

    def is_ours(self, phrase: Rect) -> bool:
        return bool(self.causes(phrase))

    def causes(self, phrase: Rect) -> set[Cause]:
        """What we did to bring this place from the frame's look to today's. Empty if we did not."""
        box = phrase.grow(1).clip(self.area)
        replay = Sample(box, self.seen.crop(box).pixels.copy())
        causes: set[Cause] = set()
        for change in self.known.own:
            part = box.clip(change.before.area)
            if part.area and change.cause not in ("scroll", "wait"):
                before, after = (
                    self._unhidden(sample.crop(part)).pixels
                    for sample in (change.before, change.after)
                )
                redrawn = not ink.same(before, after)
                # Whatever was there, our input has drawn this. A hover may only restyle it.
                anew = redrawn and change.cause != "hover" and part == box
                if anew or ink.same(replay.crop(part).pixels, before):
                    replay.crop(part).pixels[:] = after
                    causes |= {change.cause} if redrawn else set()
        now = self.now.crop(box)
        if ink.same(replay.pixels, now.pixels):
            return causes
        # A tick that we pressed may be drawn after its verdict, and keep fading for longer.
        ticks = (point.around(1, 1).grow(self.target.line) for point in self.known.pressed)
        for tick in (tick for tick in ticks if tick.overlaps(box)):
            replay.crop(tick).pixels[:] = now.crop(tick).pixels
            causes.add("press")
        return causes if ink.same(replay.pixels, now.pixels) else set()

    def _unhidden(self, picture: Sample) -> Sample:
        """With the hidden areas and the rings as the frame had them, to make no difference."""
        hidden = [box for box in self._hidden if box.overlaps(picture.area)]
        ringed = [ring for ring in self._rings if ring.area.overlaps(picture.area)]
        if hidden or ringed:
            picture = Sample(picture.area, picture.pixels.copy())
        for box in hidden:
            picture.crop(box).pixels[:] = self.seen.crop(box.clip(picture.area)).pixels
        for ring in ringed:
            mask = ring.crop(picture.area)
            was = self.seen.crop(mask.area).pixels
            np.copyto(picture.crop(mask.area).pixels, was, where=mask.pixels > 0)
        return picture

    def restored(self, area: Rect) -> Pixels:
        """A mask of where `now` has the frame's pixels in place of the screen's, and beside it."""
        patched = self._shown.crop(area).pixels != self.now.crop(area).pixels
        return cv2.dilate(patched.view(np.uint8), np.ones((3, 3), np.uint8)) > 0

    def is_animated(self, phrase: Rect) -> bool:
        """A spinner or a video has no label to check. Words that keep changing do."""
        line = self.target.line
        if phrase.width > 1.6 * phrase.height and phrase.height < 2 * line:
            above_and_below = (phrase.shift(0, way * 3 * line // 2) for way in (-1, 1))
            if not any(self.foreign_share(box) > 0.5 for box in above_and_below):
                return False
        if self.known.movement(self.changed_part(phrase)) != "animation":
            return False
        return not self.moved(phrase, self.seen, self.now)

    def foreign_share(self, area: Rect) -> float:
        """How much of an area differs, apart from our latest hover."""
        new = self.unhovered_at(area)
        if not new.area.area:
            return 0
        return float((cv2.absdiff(self.seen.crop(new.area).pixels, new.pixels) > NOISE).mean())

    def changed_part(self, phrase: Rect) -> Rect:
        part = self.differs.crop(phrase)
        return Rect(*cv2.boundingRect(part.pixels)).shift(*part.area[:2])

    def moved(self, phrase: Rect, old: Sample, new: Sample) -> bool:
        """Whether a phrase of `old` shows in `new` at a place in its column where it did not."""
        if phrase.width < 2 * self.target.line:
            return False
        box = phrase.grow(1).clip(old.area)
        column = new.crop(Rect(box.x, new.area.y, box.width, new.area.height))
        shifts = (corner.y - box.y for corner in matches(old.crop(box).pixels, column, 0.9, 4))
        if self.known.pointer and self.causes(phrase) == {"hover"}:
            # What a hover reveals goes from row to row with the pointer.
            hovered = self.known.pointer.y - box.centre.y
            shifts = (dy for dy in shifts if abs(dy - hovered) > 1.5 * self.target.line)
        return any(
            abs(dy) > box.height // 2
            and ink.stays(phrase, old, new, 0, dy)
            and not ink.stays(phrase, old, old, 0, dy)
            for dy in shifts
        )


def _pattern_stays(box: Rect, phrases: list[Rect], old: Sample, new: Sample, line: int) -> bool:
    """The box of a large drawing, such as a wallpaper's, takes in words that answer for
    themselves. Only its own curves count."""
    if box.height <= LARGEST_CONTROL[1] * line:
        return False
    lost = ink.lost_curves(old.crop(box).pixels, new.crop(box).pixels)
    for words in (p for p in phrases if p.overlaps(box) and not ink.is_drawing(p, line)):
        lost[words.grow(2).within(box)] = 0
    curves = np.count_nonzero(cv2.min(*ink.steps(old.crop(box).pixels)) >= ink.FAINTEST_LINE)
    return bool(cv2.countNonZero(lost) < 0.01 * curves)


def _regrouped(phrase: Rect, others: dict[Rect, bool]) -> bool:
    """Whether it is only phrases of the other picture that have stayed. A close-fitting highlight
    or ring joins their boxes, in one picture only."""
    parts = [other for other in others if other.overlaps(phrase)]
    kept = [part for part in parts if others[part]]
    if kept and kept == parts:
        kept.append(Rect.hull(kept))
    return any(box.grow(2, 5).covers(phrase) for box in kept)
