"""A target is its own pixels and what names it: a button's row, OK's dialog, a field's label.

- One of several look-alikes: its row, across the whole window; the lines above it, up to the first
  that tells it from them; and the heading over them all.
- An item in a list, or a cell of a grid: its row, and the list's or column's heading.
- A point on a picture: the picture round it.
- Anything else: its row, and its dialog or card, or else the lines above it, as far across as the
  nearest words. An icon or a plain shape also has its caption.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from statistics import median

import cv2
import numpy as np

from trueaim.aim import ink
from trueaim.aim.geometry import Point, Rect
from trueaim.aim.pixels import Pixels, Sample
from trueaim.aim.titles import BESIDE_LINES, Titles

USUAL_LINE = 13
# The rest are in lines: the height of the text round the target.
ABOVE, BELOW = 40, 12
"""How far from a target its context can lie. Across, it is the window's whole width."""
LARGEST_CONTROL = (70, 7)
LARGEST_DIALOG = (80, 45)
ABOVE_LINES = 18
TWIN = 0.85
BAR_ITEMS = 5


def surroundings(area: Rect, within: Rect, line: int) -> Rect:
    """All that the context of a target in `area` can cover, among text of this height."""
    above, below = (lines * max(line, USUAL_LINE) for lines in (ABOVE, BELOW))
    return Rect.between(within.x, area.y - above, within.right, area.bottom + below).clip(within)


@dataclass(frozen=True)
class Context:
    row: Rect
    block: Rect
    """Its dialog or card, or else what is above it."""
    twins: list[Point]
    """How far away each of its look-alikes is."""
    titles: list[Rect]
    """Its caption, and the heading of its column."""
    heading: list[Rect]
    """What is above its list or its look-alikes. Only other words in the same place matter."""

    def holds(self, phrase: Rect) -> bool:
        return any(map(_midline(phrase).overlaps, (self.row, self.block, *self.titles)))

    def heads(self, phrase: Rect) -> bool:
        return any(map(_midline(phrase).overlaps, self.heading))

    def in_row(self, phrase: Rect) -> bool:
        return self.row.overlaps(_midline(phrase))


class Target:
    """What is at `point` in `seen`, a grey picture of one window."""

    def __init__(self, seen: Sample, point: Point) -> None:
        self.seen, self.point = seen, point
        # Most targets are small, and reading a wide area takes ten times as long.
        for size in ((440, 110), (1500, 260)):
            close = seen.crop(point.around(*size))
            near = sorted(ink.phrases(close), key=lambda phrase: phrase.distance(point))
            room = _room(_walls(close, near), close.area, point)
            inside = close.area.grow(-1)
            cut_off = near and near[0].distance(point) < 30 and not inside.grow(-12).covers(near[0])
            open_both_ways = room.height >= inside.height and room.width >= inside.width
            words = list(filter(ink.is_words, near))
            if words and not cut_off and (inside.covers(room) or open_both_ways):
                break
        # A line that the edge of the reading cuts through seems lower than it is.
        whole = [p for p in words if inside.y < p.y and p.bottom < inside.bottom]
        heights = [phrase.height for phrase in (whole or words or near)[:9]]
        self.line = min(30, max(11, int(median(heights or [0]))))
        closed = inside.covers(room) and min(room.size) > 5 and self._fits(room, LARGEST_CONTROL)
        self.box = room if closed else None
        """The outline round it, if it has one."""
        self.label = self.label_among(near, seen)
        self.area = Rect.hull([*self.label, self.box or point.around(self.line, self.line)])
        self.surroundings = surroundings(self.area, seen.area, self.line)

    def label_among(self, phrases: list[Rect], picture: Sample) -> list[Rect]:
        """Those at the point, and the nearest in its outline."""
        inside = [p for p in phrases if self.box and self.box.grow(2).holds(p.centre)]
        nearest = min(inside, key=lambda phrase: phrase.distance(self.point), default=None)
        near = [p for p in phrases if p == nearest or p.distance(self.point) <= self.line / 2]
        # The box of a drawing, such as a wallpaper's pattern, may take in words that lie over it.
        near = [p for p in near if p.height <= LARGEST_CONTROL[1] * self.line] or near
        if self.box and self.box.width < BESIDE_LINES * self.line:
            return near
        return [ink.item_at(self.point, phrase, picture, self.line) for phrase in near]

    def context(self, now: Sample) -> Context:
        """`now` may show look-alikes that have come since."""
        twins = list({*self.twins, *self._twins(now)})
        area, line, whole, panel = self.area, self.line, self.seen.area, self.panel
        top, bottom = area.y - ABOVE_LINES * line, area.bottom + line
        row = Rect(whole.x, area.y, whole.width, area.height).grow(0, line // 3)
        pitches = [abs(twin.y) for twin in twins if abs(twin.y) > area.height // 2]
        listed = self._list_pitch(row)
        if pitch := min(pitches + listed, default=0):
            gap = max(0, pitch - area.height)
            top, row = area.y - gap, row.grow(0, max(0, min(gap // 2, 2 * line) - line // 3))
            bottom = row.bottom
            # Lines that repeat in twos or threes make up one item, such as a name and its button.
            if pitches and min(pitches) <= 3 * pitch + line:
                top = area.bottom - min(pitches)
            top = min([top, *(phrase.y for phrase in self._tellers())])
        across = area.grow(BESIDE_LINES * line)
        block = Rect.between(across.x, top, across.right, bottom)
        card = panel if whole.x < panel.x < panel.right < whole.right else whole
        small = self._fits(card, LARGEST_DIALOG)
        shared = listed or any(card.holds(area.shift(*twin).centre) for twin in twins)
        own_card = small and not shared
        finder = Titles(area, line, self.phrases, twins)
        titles = finder.of_column(whole) + (finder.caption() if self._is_icon() else [])
        if not self.label and small and not any(map(card.covers, self.phrases)):
            # A plain shape, such as a chart's bar, is named by its caption too.
            titles += Titles(card, line, self.phrases, []).caption()
        heading = finder.of_group(pitch, whole if own_card else card, card.y if own_card else None)
        if not (self.label or self.box) and (pitch or not small or card == whole):
            # It may be the unmarked margin of a grid's cell.
            beside = (p for p in self.phrases if row.overlaps(p))
            cell = min(beside, key=lambda phrase: phrase.distance(self.point), default=None)
            if cell and cell.distance(self.point) < 5 * line:
                sign = Target(self.seen, cell.centre)
                titles += Titles(sign.area, line, self.phrases, sign.twins).of_column(whole)
            # A blank is named by its row, or by a label just above it.
            block = area.grow(BESIDE_LINES * line, 0 if pitch else 2 * line)
            context = Context(row, block, [], titles, heading)
            if not any(map(context.holds, self.phrases)):
                titles += self._nearest_name(whole.y)
            return context
        if own_card:
            bottom = min(card.bottom, bottom + 3 * line)
            block = Rect.between(card.x, min(top, card.y), card.right, bottom)
        elif small and card.height > 3 * area.height:
            # Look-alikes that are all in its row share the card's name with it.
            top, ends = top if pitch else min(top, card.y), card.clip(across)
            block = Rect.between(ends.x, top, ends.right, bottom)
        elif not pitch:
            block = Rect.hull([block, *self._nearest_name(top)])
        if self.box and self.label and self._is_card(self.box):
            row = block = self.box
        elif own_card and self._is_named_on(card):
            row = row.clip(card)
        elif self.label and not twins and not (listed and self._is_icon()):
            # With no look-alikes, it is not told apart by anything beyond its own pane. An icon
            # in a list has some, even if a hover's style hides that.
            ends = panel if panel.height > 3 * area.height else whole
            row = Rect.between(ends.x, row.y, min(ends.right, across.right), row.bottom)
        return Context(row, block, twins, titles, heading)

    def _tellers(self) -> Iterator[Rect]:
        """For the nearest look-alikes in its column, the first words on the way up from it that
        the look-alike lacks. A file in a tree is told from its namesake by its folder."""
        area, seen = self.area, self.seen
        pane = self.panel if self.panel.height > 3 * area.height else seen.area
        twins = sorted((t.y for t in self.twins if abs(t.y) > area.height // 2), key=abs)
        for dy in twins[:2]:
            above = Rect.between(pane.x, area.bottom - abs(dy), pane.right, area.bottom)
            words = (p for p in self.phrases if above.overlaps(_midline(p)) and ink.is_words(p))
            upwards = sorted(words, key=lambda phrase: -phrase.y)
            yield from islice((p for p in upwards if not ink.stays(p, seen, seen, 0, dy)), 1)

    def _nearest_name(self, top: int) -> list[Rect]:
        """A wide dialog's question is far from its buttons, and its outline may not show."""
        area, reach = self.area, LARGEST_DIALOG[0] * self.line
        above = Rect.between(area.x - reach, top, area.right, area.y)
        words = (p for p in self.phrases if above.covers(p) and ink.is_words(p))
        return sorted(words, key=lambda phrase: phrase.distance(self.point))[:1]

    def _is_card(self, box: Rect) -> bool:
        """Whether its outline holds several lines, and is no mere button."""
        inside = [phrase for phrase in self.phrases if box.covers(phrase)]
        return any(abs(p.centre.y - self.label[0].centre.y) > 1.5 * self.line for p in inside)

    def _is_named_on(self, card: Rect) -> bool:
        """Whether the card has words of its own, as a table's cell of buttons has not."""
        words = (p for p in self.phrases if card.covers(p) and p.width > 3 * self.line)
        others = (p for p in words if p.bottom < self.area.y or p.y > self.area.bottom)
        seen, twins = self.seen, self.twins[:3]
        return any(not any(ink.stays(p, seen, seen, *twin) for twin in twins) for p in others)

    def _is_icon(self) -> bool:
        # The lines on a sheet of paper look like a short word.
        shortest = 0 if self.box else 2.5 * self.line
        worded = any(p.width > max(2 * p.height, shortest) and ink.is_words(p) for p in self.label)
        return self.area.width <= 8 * self.line and not worded

    @property
    def in_bar(self) -> bool:
        """Whether it is an item of a menu bar or toolbar: one of a row of unlike words or icons,
        with no outline of its own, and no look-alike in another row."""
        area, line = Rect.hull(self.label or [self.area]), self.line
        outlined = self.box and self.box.width < area.width + 8 * line
        if not self.label or (outlined and not self._is_icon()):
            return False
        spans = self.panel.width > 0.9 * self.seen.area.width and not outlined
        if any(abs(twin.y) > area.height or not spans for twin in self.twins):
            return False
        # What lies beside its drawer or dialog is not in its row.
        row = area.grow(BESIDE_LINES * line, 0).clip(self.panel.grow(0, area.height))
        beside = [phrase for phrase in self.phrases if row.covers(_midline(phrase))]
        prose = any(p.width > 8 * line and p.height <= 1.3 * line for p in beside)
        if prose or self._list_pitch(row):
            return False
        # A calendar's days stand in columns too. An icon has only its caption.
        around = [p for p in self.phrases if abs(p.centre.y - area.centre.y) < 10 * line]
        depths = (sum(abs(p.centre.x - item.centre.x) <= 2 for p in around) for item in beside)
        items = sum(1 + phrase.width // (4 * phrase.height) for phrase in beside)
        return len(beside) > 2 and items >= BAR_ITEMS and median(depths) <= 2

    def is_hidden_by(self, tooltip: Rect) -> bool:
        """One that clips the foot of an icon leaves enough to know it by."""
        rows = ((tooltip.clip(part), part) for part in self.label)
        return tooltip.holds(self.point) or any(
            hidden.area and 2 * hidden.height > part.height for hidden, part in rows
        )

    def outline_kept(self, box: Rect, now: Sample) -> bool:
        around = box.grow(2).clip(self.seen.area).clip(now.area)
        was, still = (_edges(sample.crop(around).pixels) for sample in (self.seen, now))
        was[box.grow(-2).within(around)] = 0
        slack = 2 * max(ink.WOBBLE, min(*box.size, 64) // 8) + 1
        still = cv2.dilate(still, np.ones((slack, slack), np.uint8))
        return bool((was > still).sum() <= 0.15 * was.sum())

    @cached_property
    def twins(self) -> list[Point]:
        return self._twins(self.seen)

    @cached_property
    def phrases(self) -> list[Rect]:
        return ink.phrases(self._around)

    @cached_property
    def _around(self) -> Sample:
        return self.seen.crop(self.surroundings)

    @cached_property
    def panel(self) -> Rect:
        """The dialog, card, pane or plain shape that it lies on."""
        walls = _walls(self._around, self.phrases)
        if self.box:
            walls[self.box.grow(4).within(self._around.area)] = 0
        whole = self._around.area
        room = _room(walls, whole, self.point)
        if room.y - 6 > whole.y and self.label and room.height < 6 * self.line:
            # A dialog's buttons may have a strip of their own, below the question.
            above = _room(walls, whole, Point(room.centre.x, room.y - 6))
            if (
                abs(above.x - room.x) + abs(above.right - room.right)
                <= self.line
                < above.height / 2
            ):
                return Rect.hull([room, above])
        return room

    def _fits(self, box: Rect, lines: tuple[int, int]) -> bool:
        return box.width <= lines[0] * self.line and box.height <= lines[1] * self.line

    def _list_pitch(self, row: Rect) -> list[int]:
        """The spacing of the list that it is an item of, if its row's words start where those of
        evenly spaced rows above and below do. Other items then say nothing about it."""
        line, button = self.line, self.box and self.box.width < 8 * self.box.height
        own = self.label or [p for p in self.phrases if row.overlaps(_midline(p))]
        if not own or (button and self.label) or (self.box and not self.label):
            return []
        item = min(own, key=lambda phrase: phrase.distance(self.point))
        column = [p for p in self.phrases if abs(p.x - item.x) <= line // 4]
        offsets = [p.centre.y - item.centre.y for p in column]

        def has(offset: int) -> bool:
            return any(abs(other - offset) <= line // 3 for other in offsets)

        near = (d for d in offsets if line <= abs(d) <= 5 * line)
        return [abs(d) for d in near if has(2 * d) and (has(-d) or has(3 * d))]

    def _twins(self, picture: Sample) -> list[Point]:
        """In its own column and its own row."""
        if not (self.label or self.box):
            return []
        face = Rect.hull(self.label).grow(1) if self.label else self.area.grow(2)
        whole, face = picture.area, face.clip(self.seen.area)
        column = Rect(face.x, whole.y, face.width, whole.height)
        row = Rect(whole.x, face.y, whole.width, face.height).grow(0, 1)
        found: list[Point] = []
        for strip in (picture.crop(column.grow(1, 0)), picture.crop(row)):
            for corner in matches(self.seen.crop(face).pixels, strip, TWIN):
                # The lines of one icon are alike, too.
                if not (
                    face.overlaps((there := Rect(*corner, *face.size)).grow(-2))
                    or self.area.covers(there)
                ):
                    found.append(Point(corner.x - face.x, corner.y - face.y))
        return found


def matches(patch: Pixels, picture: Sample, least: float, most: int = 60) -> list[Point]:
    """The corner of each place that looks like `patch` in any colours, the best first."""
    height, width = patch.shape
    if not patch.size or height > picture.area.height or width > picture.area.width:
        return []
    scores = abs(ink.likeness(patch, picture.pixels))
    found: list[Point] = []
    while len(found) < most and (peak := cv2.minMaxLoc(scores))[1] >= least:
        x, y = peak[3]
        found.append(Point(picture.area.x + x, picture.area.y + y))
        scores[max(0, y - height + 3) : y + height, max(0, x - width + 3) : x + width] = 0
        scores[y, x] = 0
    return found


def _midline(phrase: Rect) -> Rect:
    return Rect(phrase.x, phrase.centre.y, phrase.width, 1)


def _edges(grey: Pixels) -> Pixels:
    return (cv2.max(*ink.steps(grey)) >= ink.FAINTEST_LINE).view(np.uint8)


def _walls(sample: Sample, phrases: list[Rect]) -> Pixels:
    """The edges that are no part of a phrase."""
    walls = _edges(sample.pixels)
    for phrase in phrases:
        walls[phrase.grow(1).within(sample.area)] = 0
    # Words that touch a dialog's side must not open a way through it.
    upright = ink.steps(sample.pixels)[1] >= ink.FAINTEST_LINE
    return cv2.max(walls, ink.runs(upright, 1, 41))


def _room(walls: Pixels, area: Rect, point: Point) -> Rect:
    """The box of all that can be reached from `point` without crossing a wall."""
    near = point.around(7, 7).clip(area)
    rows, columns = np.nonzero(walls[near.within(area)] == 0)
    spots = (Point(near.x + int(x), near.y + int(y)) for x, y in zip(columns, rows, strict=True))
    start = min(spots, key=Rect(*point, 1, 1).distance, default=point)
    *_, box = cv2.floodFill(walls, None, (start.x - area.x, start.y - area.y), (2,))
    return Rect(*box).shift(area.x, area.y)
