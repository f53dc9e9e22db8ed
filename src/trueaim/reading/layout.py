"""Where a picture may have words, by its edges alone.

That takes a small part of a neural detector's time, and does not pass over a lone digit or sign.
"""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import median, median_low

import cv2
import numpy as np

from trueaim.aim import ink
from trueaim.aim.geometry import Rect
from trueaim.aim.pixels import Pixels

Row = list[Rect]
"""Pieces that stand side by side, from the left. Only reading them tells which are one phrase."""

FAINTEST_EDGE = 18
SHORTEST_RULE, SHORTEST_WALL, SHORTEST_SIDE = 27, 61, 14
LOWEST, TALLEST = 8, 120
"""Of a line of text. A lower mark is a dot or a dash, and a taller one a picture."""
LETTER_GAP, WORD_GAP, WIDEST_SPACE = 0.25, 0.65, 1.7
"""In heights: within a word, within a piece, and within a row."""
_BAND = 16


def rows(grey: Pixels) -> list[Row]:
    edges, walls = _edges(grey)
    closed = cv2.morphologyEx(edges, cv2.MORPH_CLOSE, np.ones((1, 3), np.uint8))
    marks = [box for box in ink.pieces(closed) if box.height <= TALLEST and box.area > 3]
    lines = _gather_specks(_link(marks, walls))
    starts: dict[int, list[int]] = defaultdict(list)
    for line in lines:
        clear = (word for last, word in pairwise(line) if word.x - last.right > 1.2 * word.height)
        after_icon = line[1:2] if len(line) > 1 and _stands_out(*line[:2]) else []
        for word in {line[0], *after_icon, *clear}:
            for x in (word.x - 1, word.x, word.x + 1):
                starts[x].append(word.centre.y)
    return [_pieces(cell) for line in lines for cell in _cells(line, starts)]


def _cells(words: list[Rect], starts: dict[int, list[int]]) -> list[list[Rect]]:
    """A menu's icon, or a table's widest cell, may end about a space from the next column, which
    the rows round it show. `starts` gives, for each x, where words clearly begin."""

    def begins_a_column(word: Rect) -> bool:
        near = (y for y in starts[word.x] if 1 <= abs(y - word.centre.y) / word.height < 9)
        if word is words[1] and 0.7 < words[0].width / word.height < 1.7:
            return len(list(near)) >= 2
        firsts = starts[words[0].x]
        return sum(any(2 * abs(y - first) < word.height for first in firsts) for y in near) >= 2

    cells = [words[:1]]
    for word in words[1:]:
        if begins_a_column(word):
            cells.append([])
        cells[-1].append(word)
    return cells


def is_stacked(above: Rect, below: Rect) -> bool:
    """Whether they stand as two lines of one text do: close, and flush left or centred."""
    height = max(above.height, below.height)
    close = below.y >= above.bottom - 1 and below.centre.y - above.centre.y < 1.65 * height
    aligned = abs(above.x - below.x) <= 2 or abs(above.centre.x - below.centre.x) <= 2
    return close and aligned and 2 * min(above.height, below.height) >= height


def stacks(pieces: list[Rect]) -> Iterator[tuple[Rect, Rect]]:
    """Each pair of which the upper may run on to the lower."""
    pieces = sorted(pieces, key=lambda piece: piece.y)
    tops = [piece.y for piece in pieces]
    for above in pieces:
        first, last = (bisect(tops, y) for y in (above.bottom - 2, above.bottom + 2 * above.height))
        beneath = (p for p in pieces[first:last] if p.x < above.right and above.x < p.right)
        yield from ((above, below) for below in beneath if is_stacked(above, below))


def without_underline(words: Pixels, paper: int) -> Pixels:
    """The line under a menu's hot key turns an F into an E."""
    marks = ink.pieces(_inked(words, paper, 2))
    letters = [mark for mark in marks if 3 * mark.height > len(words)]
    if not letters or words.shape[1] < 1.2 * len(words):
        return words
    base, words = median_low(letter.bottom for letter in letters), words.copy()
    # One that falls between two rows of pixels is faint, and touches its letter.
    faint = _inked(words, paper, 4)
    for letter in letters:
        faint[: max(base, letter.bottom), max(0, letter.x - 1) : letter.right + 1] = 0
    for mark in [mark for mark in marks if mark.y > base] + ink.pieces(faint):
        under = any(letter.x <= mark.centre.x < letter.right for letter in letters)
        if under and mark.y >= base and mark.width >= 3 * mark.height:
            words[max(base, mark.y - 1) : mark.bottom + 1, mark.x : mark.right] = paper
    return words


def without_icon(words: Pixels) -> Pixels:
    """Less a first mark that is far taller than the next, as a cross that touches `Cancel` is."""
    paper, words = int(words[0, 0]), words.copy()
    marks = sorted(ink.pieces(_inked(words, paper, 4)))
    if len(marks) > 1 and marks[0].height > 1.25 * marks[1].height:
        words[:, : marks[0].right] = paper
    return words


def _inked(words: Pixels, paper: int, faintest: int) -> Pixels:
    """Where the contrast is over that fraction of the strongest."""
    contrast = cv2.absdiff(words, np.full_like(words, paper))
    inked: Pixels = (contrast > contrast.max() // faintest).view(np.uint8)
    return inked


def _edges(grey: Pixels) -> tuple[Pixels, Pixels]:
    """The edges that are no line or box, and the upright lines."""
    down, across = ink.steps(grey)
    even = cv2.dilate(across, np.ones((2, 1), np.uint8)) < FAINTEST_EDGE
    rules = ink.runs((down >= ink.FAINTEST_LINE) & even, SHORTEST_RULE, 1)
    walls = ink.runs(across >= ink.FAINTEST_LINE, 1, SHORTEST_WALL)
    edges = (((down >= FAINTEST_EDGE) > rules) | ((across >= FAINTEST_EDGE) > walls)).view(np.uint8)
    # What is left of a box is its sides, which are thin and end at a rule above and below.
    for box in ink.pieces(edges):
        if box.height >= SHORTEST_SIDE and box.width < 0.55 * box.height:
            columns = slice(max(0, box.x - 4), box.right + 4)
            ends = (rules[max(0, y - 3) : y + 3, columns] for y in (box.y, box.bottom))
            if all(end.any() for end in ends):
                walls[box.y : box.bottom, box.centre.x] = 1
                edges[box.y : box.bottom, box.x : box.right] = 0
    return edges, walls


def _link(marks: list[Rect], walls: Pixels) -> list[list[Rect]]:
    """Joins marks from left to right into words, and words into lines."""
    lines: list[list[Rect]] = []
    ends: dict[int, dict[int, list[Rect]]] = defaultdict(dict)
    for mark in sorted(marks):
        middle = mark.y + mark.height // 2
        near = (line for line in ends[middle // _BAND].values() if _continues(line, mark))
        line = max(near, key=lambda line: line[-1].right, default=None)
        if line is None or walls[middle, line[-1].right : mark.x].any():
            lines.append(line := [mark])
        elif mark.x - line[-1].right <= LETTER_GAP * min(_height(line), max(mark.height, LOWEST)):
            line[-1] = Rect.hull([line[-1], mark])
        else:
            line.append(mark)
        for band in range((mark.y - LOWEST) // _BAND, (mark.bottom + LOWEST) // _BAND + 1):
            here = ends[band]
            here[id(line)] = line
            if len(here) > 8:
                del here[next(iter(here))]
    return lines


def _height(line: list[Rect]) -> int:
    return max(LOWEST, line[-1].height, line[-2].height if len(line) > 1 else 0)


def _continues(line: list[Rect], mark: Rect) -> bool:
    last, height = line[-1], _height(line)
    if mark.x - last.right > WIDEST_SPACE * max(height, mark.height):
        return False
    if len(line) > 1 and 2 * last.height < line[-2].height:
        last = line[-2]  # A comma or a dash does not say where the line is.
    shared = min(last.bottom, mark.bottom) - max(last.y, mark.y)
    if 2 * min(last.height, mark.height) < max(last.height, mark.height):
        # A dot or a comma goes with what is far taller. A letter does not.
        small = min(last, mark, key=lambda one: one.height)
        letter = small.height >= LOWEST and small.width > 0.6 * small.height
        return not letter and shared >= -max(last.height, mark.height) // 8
    return 2 * shared > min(last.height, mark.height)


def _gather_specks(lines: list[list[Rect]]) -> list[list[Rect]]:
    """An accent is read with its letter. The parts of a lone sign, such as =, become one."""
    tall = [line for line in lines if max(word.height for word in line) >= LOWEST]
    specks = [Rect.hull(line) for line in lines if max(word.height for word in line) < LOWEST]
    if not specks:
        return tall
    hulls = np.array([Rect.hull(line).grow(2, 4) for line in tall] or [Rect(0, 0, 0, 0)])
    starts, stops = hulls[:, :2], hulls[:, :2] + hulls[:, 2:]
    signs: list[Rect] = []
    for speck in sorted(specks):
        if ((starts <= speck.centre) & (stops > speck.centre)).all(axis=1).any():
            continue
        reach = speck.grow(0, LOWEST)
        if other := next((sign for sign in signs[-12:] if sign.overlaps(reach)), None):
            signs.remove(other)
        signs.append(Rect.hull([speck, other or speck]))
    return tall + [[sign] for sign in signs if sign.width <= 4 * LOWEST or sign.height > 4]


def _pieces(words: list[Rect]) -> Row:
    usual = median(word.height for word in words)
    pieces = [words[0]]
    for before, word in pairwise(words):
        apart = word.x - before.right > WORD_GAP * max(usual, LOWEST)
        if apart or _stands_out(before, word) or _stands_out(word, before):
            pieces.append(word)
        else:
            pieces[-1] = Rect.hull([pieces[-1], word])
    return pieces


def _stands_out(word: Rect, neighbour: Rect) -> bool:
    """Whether it may be an icon, a check box or a divider beside words."""
    return word.width < 1.4 * word.height and word.height > max(neighbour.height, LOWEST)
