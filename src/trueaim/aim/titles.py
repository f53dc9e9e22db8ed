"""Where the words lie that name a target from outside its row: captions and headings."""

from dataclasses import dataclass

from trueaim.aim import ink
from trueaim.aim.geometry import Point, Rect

HEADING_LINES, BESIDE_LINES = 10, 30
"""In heights of the text round the target."""
CELLS = 3


@dataclass(frozen=True)
class Titles:
    area: Rect
    line: int
    phrases: list[Rect]
    twins: list[Point]

    def caption(self) -> list[Rect]:
        """The words centred under an icon."""
        area, line = self.area, self.line
        below = Rect(area.x, area.bottom, area.width, 7 * line).grow(line, 0)
        words = [p for p in self.phrases if below.overlaps(p) and ink.is_words(p)]
        # The lower lines of the icon itself may be read as words.
        words = [phrase for phrase in words if phrase.width > area.width + 2] or words
        top = min((phrase.y for phrase in words), default=0)
        first = [phrase for phrase in words if phrase.y < top + line // 2]
        centred = first and abs(Rect.hull(first).centre.x - area.centre.x) <= 2 * line
        # The words under a look-alike are that one's.
        nearer = (t for t in self.twins if abs(t.x) <= 1 and area.height <= t.y <= top - area.y)
        return [Rect.hull(first).grow(3 * line, 0)] if centred and not any(nearer) else []

    def of_group(self, pitch: int, within: Rect, card_top: int | None) -> list[Rect]:
        """Above the first of its list's items, or of its look-alikes or their cards."""
        area, line = self.area, self.line
        if not (pitch or self.twins):
            return []
        group = Rect.hull([area, *(area.shift(*twin) for twin in self.twins)])
        first = group.y if card_top is None else group.y - area.y + card_top
        # Only some rows may have a look-alike. But a heading may lie one step above the first.
        doubt = pitch if self.twins else 0
        if pitch and (row := self._first_row(pitch, within)) < first - doubt:
            first = row - line
        across, top = group.grow(BESIDE_LINES * line), first - HEADING_LINES * line
        # It starts where the rows do, which may be far to the left of their buttons.
        ends = (p.x for p in self.phrases if within.covers(p) and p.y < area.centre.y < p.bottom)
        left = max(min([across.x, *ends]), area.x - 3 * BESIDE_LINES * line)
        return [Rect.between(left, top, across.right, first).clip(within)]

    def of_column(self, within: Rect) -> list[Rect]:
        """If it is a cell of a grid: from its column's first look-alike to above the first row."""
        area = self.area
        column = [twin.y for twin in self.twins if abs(twin.y) > area.height // 2]
        if not 0 < len(column) < len(self.twins):
            return []
        first = area.y + min(0, *column)
        top = min(first, self._first_row(min(map(abs, column)), within)) - 3 * self.line
        return [Rect.between(area.x, top, area.right, first)]

    def _first_row(self, pitch: int, within: Rect) -> int:
        """The level of the first of the evenly spaced rows that it is among."""
        levels = [p.centre.y for p in self.phrases if within.covers(p)]
        first = start = min(
            levels, key=lambda y: abs(y - self.area.centre.y), default=self.area.centre.y
        )
        slack = self.line // 4
        while above := [y for y in levels if abs(first - pitch - y) <= slack and y < first]:
            first = above[0]
        # A calendar's month may be spaced as its weeks are, but is not made of cells.
        top, own = (sum(abs(y - level) <= slack for y in levels) for level in (first, start))
        return first + pitch if top == 1 and own >= CELLS else first
