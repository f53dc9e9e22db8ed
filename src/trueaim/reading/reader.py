"""Reads the phrases in a picture. It reads only what could match, and remembers that."""

import hashlib
import os
import re
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from trueaim.aim.geometry import Rect
from trueaim.aim.pixels import Pixels, Sample
from trueaim.reading import layout, recogniser
from trueaim.reading.layout import LOWEST, Row
from trueaim.reading.recogniser import Reading

SURE, BEYOND_DOUBT = 0.75, 0.95
MOST_READINGS, MOST_LAYOUTS = 20_000, 4
WIDEST_LETTER, NARROWEST_LETTER = 1.2, 0.25
"""In heights of the line."""
WIDEST_SPACE = 1.6
"""In widths of the letters round it. A monospaced space, with its margins, is the widest."""


class Phrase(NamedTuple):
    text: str
    area: Rect
    certainty: float = 1.0


class Reader:
    def __init__(self, check: Callable[[], None] = lambda: None) -> None:
        """`check` is called often, and may raise to stop a long reading."""
        self._check, self._worked = check, False
        self._readings: OrderedDict[bytes, Reading] = OrderedDict()
        self._layouts: OrderedDict[tuple[Rect, bool], tuple[Pixels, list[Row]]] = OrderedDict()

    def phrases(
        self,
        picture: Sample,
        letters: int | None = None,
        *,
        within: list[Rect] | None = None,
        thorough: bool = False,
    ) -> list[Phrase]:
        """Those that may have that many letters. `thorough` takes up to a second more, and also
        finds headlines, and words over pictures."""
        if not picture.area.area:
            return []
        rows = self._rows(picture, False)
        if within is not None:
            wanted = [area.shift(-picture.area.x, -picture.area.y) for area in within]
            rows = [row for row in rows if any(map(Rect.hull(row).overlaps, wanted))]
        found = self._read_rows(picture, rows, letters)
        if thorough:
            more = self._read_rows(picture, self._rows(picture, True), letters)
            found = _with_second_opinion(found, more, self.pieces(picture))
        if within is not None:
            found = [phrase for phrase in found if any(map(phrase.area.overlaps, within))]
        return sorted(found, key=lambda phrase: (phrase.area.y, phrase.area.x))

    def pieces(self, picture: Sample) -> list[Rect]:
        """Where there are words or icons, without reading any."""
        return [p.shift(*picture.area[:2]) for row in self._rows(picture, False) for p in row]

    def rest(self) -> None:
        """Call once an action is over."""
        if self._worked:
            self._worked = False
            recogniser.give_back_memory()

    def _rows(self, picture: Sample, neural: bool) -> list[Row]:
        key, grey = (picture.area, neural), picture.pixels
        if key not in self._layouts or not np.array_equal(self._layouts[key][0], grey):
            self._worked = True
            rows = [[line] for line in recogniser.detect(grey)] if neural else layout.rows(grey)
            self._layouts[key] = grey.copy(), rows
        self._layouts.move_to_end(key)
        if len(self._layouts) > MOST_LAYOUTS:
            self._layouts.popitem(last=False)
        return self._layouts[key][1]

    def _read_rows(self, picture: Sample, rows: list[Row], letters: int | None) -> list[Phrase]:
        rows = _could_match(rows, letters) if letters else rows
        cuts = {piece: _cut(picture.pixels, piece) for row in rows for piece in row}
        readings = dict(zip(cuts, self._recognise(list(cuts.values())), strict=True))
        x, y = picture.area[:2]
        return [
            phrase._replace(area=phrase.area.shift(x, y))
            for row in rows
            for phrase in _join([Phrase(readings[p].text, p, readings[p].certainty) for p in row])
        ]

    def _recognise(self, lines: list[Pixels]) -> list[Reading]:
        keys = [
            hashlib.sha1(bytes(repr(line.shape), "ascii") + line.tobytes()).digest()
            for line in lines
        ]
        unread = {
            key: line for key, line in zip(keys, lines, strict=True) if key not in self._readings
        }
        if unread:
            self._worked = True
            recogniser.load()
            pool = ThreadPoolExecutor(min(4, os.cpu_count() or 1), "trueaim-reader")
            try:
                for key, reading in zip(unread, pool.map(_read_line, unread.values()), strict=True):
                    self._readings[key] = reading
                    self._check()
            finally:
                pool.shutdown(cancel_futures=True)
        found = [self._readings[key] for key in keys]
        while len(self._readings) > MOST_READINGS:
            self._readings.popitem(last=False)
        return found


def _read_line(line: Pixels) -> Reading:
    first = recogniser.recognise(line)
    if len(first.text) == 1 or line.shape[1] < 1.3 * len(line):
        return recogniser.as_a_sign(line) or first
    if re.match("[Xx][A-Za-z]", first.text):
        first = recogniser.recognise(line := layout.without_icon(line))
    if first.certainty >= BEYOND_DOUBT:
        return first
    # Narrow letters side by side may be taken for one.
    second = recogniser.recognise(line, 1.3)
    shorter, longer = sorted((first, second), key=lambda reading: len(reading.text))
    # The model drops a letter far more often than it invents one.
    rest = iter(longer.text)
    dropped = shorter.text != longer.text and all(letter in rest for letter in shorter.text)
    if dropped and longer.certainty >= SURE:
        return longer
    return max(first, second, key=lambda reading: reading.certainty)


def _cut(grey: Pixels, piece: Rect) -> Pixels:
    """With a margin of its own background, in which no neighbour or border shows."""
    height = max(piece.height, min(piece.width, 2 * LOWEST) if piece.height < LOWEST else 0)
    whole = Rect(0, 0, *grey.shape[::-1])
    inner = grey[piece.grow(1, 1 + height // 8).within(whole)]
    paper = int(np.median(np.concatenate([inner[0], inner[-1], inner[:, 0], inner[:, -1]])))
    down, across = max(0, (round(1.6 * height) - len(inner)) // 2), height // 3
    inner = layout.without_underline(inner, paper)
    return np.pad(inner, ((down,), (across,)), constant_values=paper)


def _could_match(rows: list[Row], letters: int) -> list[Row]:
    """The stretches that are worth reading, with the neighbours that may prolong them."""

    def short(piece: Rect) -> bool:
        return piece.width <= max(piece.height, LOWEST) * (WIDEST_LETTER * letters + 2)

    def has_room(row: Row) -> bool:
        return Rect.hull(row).width >= NARROWEST_LETTER * letters * max(p.height for p in row)

    wanted = {piece for row in filter(has_room, rows) for piece in row if short(piece)}
    pairs = layout.stacks([piece for row in rows for piece in row])
    wanted.update(*(pair for pair in pairs if any(map(short, pair))))
    stretches: list[Row] = []
    for row in rows:
        beside = {p for n, p in enumerate(row) if not wanted.isdisjoint(row[max(0, n - 1) : n + 2])}
        stretches += (list(run) for kept, run in groupby(row, beside.__contains__) if kept)
    return stretches


def _join(pieces: list[Phrase]) -> list[Phrase]:
    phrases, apart = pieces[:1], _is_a_menu_bar(pieces)
    for before, piece in pairwise(pieces):
        if not apart and _one_phrase(before, piece):
            text, area, certainty = phrases[-1]
            space = " " * (piece.area.x - area.right > layout.LETTER_GAP * area.height)
            hull = Rect.hull([area, piece.area])
            whole = text + space + piece.text
            certainty = 1.0 if len(text) == 1 and recogniser.ICON.match(whole) else certainty
            phrases[-1] = Phrase(whole, hull, min(certainty, piece.certainty))
        else:
            phrases.append(piece)
    return [phrase for phrase in phrases if phrase.text]


def _is_a_menu_bar(pieces: list[Phrase]) -> bool:
    """Its items may be as close as monospaced words, but their letters differ in width."""
    words = [piece for piece in pieces if piece.text.isalpha() and piece.text.istitle()]
    if len(words) < max(3, len(pieces) - 1):
        return False
    gaps = [right.area.x - left.area.right for left, right in pairwise(words)]
    pitches = [(word.area.width + 1.5) / len(word.text) for word in words]
    spaced = min(gaps) > layout.WORD_GAP * min(word.area.height for word in words)
    return spaced and max(pitches) > 1.15 * min(pitches)


def _one_phrase(left: Phrase, right: Phrase) -> bool:
    if _is_icon(left, right) or _is_icon(right, left):
        return False
    pitch = (left.area.width + right.area.width) / (len(left.text) + len(right.text))
    return right.area.x - left.area.right < WIDEST_SPACE * pitch


def _is_icon(piece: Phrase, beside: Phrase) -> bool:
    """The model reads an icon as nothing, as one large letter, or with little certainty."""
    area, other = piece.area, beside.area
    if not piece.text or area.height > 2.2 * max(other.height, LOWEST):
        return True
    if piece.text in ("v", "V") and area.width > area.height + 1:
        return True  # The arrow of a drop-down list.
    if area.width >= 1.4 * area.height:
        return False
    if len(piece.text) > 1:
        return piece.certainty < SURE
    plain = piece.text.isascii() and piece.certainty >= SURE
    if area.height > other.height + 1:
        # A digit is taller than a word of small letters.
        return not (plain and piece.text.isdigit() and area.width < 0.8 * area.height)
    return area.height > other.height and not plain


def _with_second_opinion(
    first: list[Phrase], second: list[Phrase], pieces: list[Rect]
) -> list[Phrase]:
    """The detector's lines count only where the edges showed no line of that size and place."""
    doubtful = {phrase.area for phrase in first if phrase.certainty < SURE}

    def is_new(line: Phrase) -> bool:
        inside = [p for p in pieces if line.area.holds(p.centre) and p not in doubtful]
        full = [p for p in inside if p.height > 0.45 * line.area.height]
        return sum(piece.width for piece in full) < 0.7 * (line.area.width - line.area.height / 2)

    # It may take one sign for the whole of a short run of them.
    new = [p for p in second if len(p.text) > 2 and p.certainty >= SURE and is_new(p)]
    return new + [p for p in first if not any(line.area.holds(p.area.centre) for line in new)]
