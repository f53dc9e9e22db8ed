"""Ink: the words and icons in a grey picture, apart from their colours and the boxes round them.

Hover, focus and selection change colours and draw lines. They leave the ink as it was.
"""

import cv2
import numpy as np

from trueaim.aim.geometry import Point, Rect
from trueaim.aim.pixels import Pixels, Sample

FAINTEST_LINE, FAINTEST_INK = 6, 16
"""Steps in grey level from one pixel to the next."""
SHORTEST_ACROSS, SHORTEST_DOWN = 25, 19
"""A straight edge this long is a line, and no part of a letter."""
SHORTEST_WALL = 121
SMALLEST_OUTLINE, SMALLEST_ICON, TALLEST_STEM = 13, 16, 14
SMALLEST_TEXT, WIDEST_STROKE = 8, 3
WOBBLE = 2
"""Hover styles lift or press a control by this many pixels."""
_GROWTH = [(1 + n / 50, down) for n in range(11) for down in {1, 1 + n / 50}]
"""Across and down. Bold type is wider, and a zoom is taller too."""


def steps(grey: Pixels) -> tuple[Pixels, Pixels]:
    """How far each pixel differs from the one above it, and from the one to its left."""
    padded = cv2.copyMakeBorder(grey, 1, 0, 1, 0, cv2.BORDER_REPLICATE)
    return cv2.absdiff(grey, padded[:-1, 1:]), cv2.absdiff(grey, padded[1:, :-1])


def runs(mask: Pixels, width: int, height: int) -> Pixels:
    """The parts of a mask that a rectangle of this odd size fits in."""
    kernel = np.ones((height, width), np.uint8)
    return cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, kernel, borderValue=(0,))


def pieces(mask: Pixels) -> list[Rect]:
    """The box of each connected part of a mask."""
    outlines, nesting = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    outer = np.flatnonzero(nesting[0, :, 3] < 0).tolist() if outlines else ()
    return [Rect(*cv2.boundingRect(outlines[index])) for index in outer]


def phrases(sample: Sample) -> list[Rect]:
    """The box of each icon, and of each run of words."""
    if not sample.area.area:
        return []
    ink = _ink(sample.pixels)
    letters, spaced = np.zeros_like(ink), np.zeros_like(ink)
    for x, y, width, height in pieces(ink):
        if width > 3 or height < TALLEST_STEM:
            space = min(height, 24) // 3 + 1
            letters[y : y + height, x : x + width] = 1
            spaced[y : y + height, max(0, x - space) : x + width + space] = 1
    # Words do not run on across the side of a window or a pane.
    spaced[runs(steps(sample.pixels)[1] >= FAINTEST_LINE, 1, SHORTEST_WALL) > 0] = 0
    found = []
    for x, y, width, height in pieces(spaced):
        box = Rect(*cv2.boundingRect(letters[y : y + height, x : x + width]))
        dashed_line = box.height < SMALLEST_TEXT - 2 and box.width > 10 * box.height
        if min(box.size) > 3 and not dashed_line:
            found.append(box.shift(x + sample.area.x, y + sample.area.y))
    return found


def is_words(phrase: Rect) -> bool:
    """An icon, a sign and a scrap of a picture are not."""
    return phrase.width > 1.6 * phrase.height and phrase.height >= SMALLEST_TEXT


def has_small_letters(grey: Pixels) -> bool:
    """Digits are all of one height, and their stops and commas far lower."""
    paper = np.full_like(grey, int(np.median(grey)))
    contrast = cv2.absdiff(grey, paper)
    marks = pieces((contrast > contrast.max() // 2).view(np.uint8))
    tallest = max((mark.height for mark in marks), default=0)
    return sum(0.55 < m.height / tallest < 0.85 and m.width > 0.5 * m.height for m in marks) > 1


def is_drawing(phrase: Rect, line: int) -> bool:
    """A chart or a picture is far taller than the words round it."""
    return phrase.height > 2 * line


def _ink(grey: Pixels) -> Pixels:
    """The strong edges, less lines, the corners and sides that join them, and empty outlines."""
    down, across = steps(grey)
    even = cv2.dilate(across, np.ones((2, 1), np.uint8)) < FAINTEST_LINE
    rules = runs((down >= FAINTEST_LINE) & even, SHORTEST_ACROSS, 1)
    edges = ((cv2.max(down, across) >= FAINTEST_LINE) > rules).view(np.uint8)
    found = cv2.connectedComponentsWithStats(edges)
    labels: Pixels = found[1]
    stats: Pixels = found[2]
    ends = rules - cv2.erode(rules, np.ones((1, 3), np.uint8))
    dropped = np.zeros(len(stats), bool)
    dropped[labels[cv2.dilate(ends, np.ones((3, 3), np.uint8)) > 0]] = True
    lefts, tops, widths, heights, sizes = stats.T
    # Words that touch a line are far denser than a corner, and wider than a box's side.
    sparse = sizes <= np.maximum(4 * (widths + heights), 0.3 * widths * heights)
    dropped &= sparse | ((heights >= SHORTEST_DOWN) & (widths < 0.75 * heights))
    roomy = (np.minimum(widths, heights) >= SMALLEST_OUTLINE) & (widths > 0.8 * heights)
    for label in np.flatnonzero(roomy & ~dropped)[:400]:
        x, y, dx, dy = lefts[label], tops[label], widths[label] // 4, heights[label] // 4
        centre_x, centre_y = x + widths[label] // 2, y + heights[label] // 2
        middle = labels[
            centre_y - dy // 2 : centre_y + dy // 2 + 1, centre_x - dx // 2 : centre_x + dx // 2 + 1
        ]
        # The letter O is hollow too, but has another close beside it.
        beside = labels[y + dy : y + 3 * dy, max(0, x - 3) : x + widths[label] + 3].copy()
        beside[:, 3:-3] = 0
        alike = abs(np.log(heights[beside] / heights[label])) < 0.45
        in_word = ((beside > 0) & alike & ~dropped[beside]).any()
        if not (in_word or (middle == label).any()):
            shape = labels[y : y + heights[label], x : x + widths[label]] == label
            dropped[label] = _is_closed(shape)
    dropped[0] = True
    uprights = runs(across >= FAINTEST_LINE, 1, SHORTEST_DOWN)
    strong = (down >= FAINTEST_INK) | ((across >= FAINTEST_INK) > uprights)
    ink: Pixels = (strong & ~dropped[labels]).view(np.uint8)
    webs = dropped & (widths > 30)
    webs[0] = False
    if webs.any():
        bold = (cv2.max(down, across) >= 3 * FAINTEST_INK) & strong & webs[labels]
        ink |= _words_among(bold.view(np.uint8))
    return ink


def _is_closed(shape: Pixels) -> bool:
    """Whether it goes all round its middle. Two digits that touch, as in 72, do not."""
    height, width = shape.shape
    *_, room = cv2.floodFill(shape.astype(np.uint8), None, (width // 2, height // 2), (1,))
    return Rect(0, 0, width, height).grow(-1).covers(Rect(*room))


def _words_among(lines: Pixels) -> Pixels:
    """Words that lie over a web of lines, as on a map, are one piece with it, but far denser."""
    dense = (cv2.boxFilter(lines, -1, (13, 7), normalize=False) >= 40).view(np.uint8)
    words = np.zeros_like(lines)
    for x, y, width, height in pieces(cv2.dilate(dense, np.ones((5, 7), np.uint8))):
        if height >= 9 and width > 2 * height:
            words[y : y + height, x : x + width] = lines[y : y + height, x : x + width]
    return words


def same(old: Pixels, new: Pixels) -> bool:
    """Whether two pictures of one phrase differ only in colours, an underline or a caret."""
    if not old.size or np.array_equal(old, new):
        return True
    strong = (cv2.absdiff(old, new) > FAINTEST_INK).view(np.uint8)
    if _is_caret(strong) or _without_lines(strong).sum() < 2:
        return True
    border = np.concatenate([old[0], old[-1], old[:, 0], old[:, -1]])
    was, old_colours = _strokes(old, float(np.median(border)))
    background = new[was < 0.1]
    now, new_colours = _strokes(new, float(np.median(background if background.size else new)))
    repapered, reinked = (abs(a - b) > 12 for a, b in zip(old_colours, new_colours, strict=True))
    recoloured = repapered or reinked
    # Light ink is drawn bolder than dark, so a new ink allows more difference. New paper does not.
    differs = (abs(was - now) > (0.5 if reinked else 0.4)).view(np.uint8)
    if recoloured:
        # A selection's highlight ends at the letters' edge.
        differs[:, :2] = differs[:, -2:] = differs[0] = differs[-1] = 0
    if _without_lines(differs).sum() < (4 if reinked else 2):
        return True
    # An icon of several colours has no one ink, so it is known by its edges.
    icon = min(old.shape) >= SMALLEST_ICON and 0.8 < old.shape[1] / old.shape[0] < 1.4
    return recoloured and icon and likeness(_edges(old), _edges(new)).max() > 0.6


def stays(box: Rect, old: Sample, new: Sample, dx: int = 0, dy: int = 0) -> bool:
    """Whether the phrase in `box` of `old` shows in `new`, that far away, give or take a wobble."""
    if _stays_whole(box, old, new, dx, dy):
        return True
    # A selection recolours words and leaves their icon, and a dashed ring may run between them.
    split = parts(box, old)
    # A bare stroke passes for a caret, and so would stay whatever took its place.
    if len(split) < 2 or all(part.width <= WIDEST_STROKE for part in split):
        return False
    return all(_stays_whole(part, old, new, dx, dy) for part in split)


def item_at(point: Point, phrase: Rect, picture: Sample, line: int) -> Rect:
    """Icons join their neighbours across wide gaps, so a whole toolbar may be one phrase."""
    if phrase.height <= 1.25 * line or is_drawing(phrase, line) or not is_words(phrase):
        return phrase
    items = parts(phrase, picture, gap=round(0.6 * line))
    return min(items, key=lambda item: item.distance(point), default=phrase)


def parts(box: Rect, picture: Sample, gap: int = 2) -> list[Rect]:
    """A phrase's words and icons."""
    around = picture.crop(box.grow(3))
    if not box.overlaps(picture.area):
        return []
    ink = Sample(around.area, _ink(around.pixels)).crop(box)
    columns = np.flatnonzero(ink.pixels.any(axis=0))
    found = []
    breaks = np.flatnonzero(np.diff(columns) > gap) + 1
    for run in np.split(columns, breaks) if len(columns) else ():
        part = Rect(*cv2.boundingRect(ink.pixels[:, run[0] : run[-1] + 1]))
        if part.width > WIDEST_STROKE or part.height < TALLEST_STEM:
            found.append(part.shift(ink.area.x + int(run[0]), ink.area.y))
    return found


def _stays_whole(box: Rect, old: Sample, new: Sample, dx: int, dy: int) -> bool:
    box = box.grow(1).clip(old.area).clip(new.area.shift(-dx, -dy))
    if not box.area:
        return False
    was, there = old.crop(box).pixels, box.shift(dx, dy)
    if same(was, new.crop(there).pixels):
        return True
    around = new.crop(there.grow(WOBBLE * (2 if box.height > 20 else 1))).pixels
    y, x = np.unravel_index(abs(scores := likeness(was, around)).argmax(), scores.shape)
    return same(was, around[y : y + box.height, x : x + box.width])


def resembles(box: Rect, old: Sample, new: Sample) -> bool:
    """Whether the phrase is still there, though a hover style has enlarged or emboldened it."""

    def letters(sample: Sample, area: Rect) -> Pixels:
        # Without the band that any line of text makes, which would match any other words.
        strokes = cv2.GaussianBlur(sample.crop(area).pixels.astype(np.float32), (0, 0), blur)
        # In whole grey levels, because rounding errors on blank paper can correlate with anything.
        pattern: Pixels = np.rint(strokes - cv2.blur(strokes, (box.height | 1, 1)))
        return pattern

    blur = max(0.8, box.height / 16)
    was = letters(old, box.grow(1))
    now = letters(new, box.grow(12 + box.width // 4, 8 + box.height // 2))
    sizes = (cv2.resize(was, None, fx=across, fy=down) for across, down in _GROWTH)
    fitting = (grown for grown in sizes if all(np.less_equal(grown.shape, now.shape)))
    return any(abs(likeness(grown, now)).max() > 0.75 for grown in fitting)


def lost_curves(old: Pixels, new: Pixels) -> Pixels:
    """A mask of the slanted or curved edges that have gone. A new colour takes none away."""
    curved = cv2.min(*steps(old)) >= FAINTEST_LINE
    nearby = cv2.dilate(cv2.max(*steps(new)), np.ones((5, 5), np.uint8))
    return (curved & (nearby < FAINTEST_LINE // 2)).view(np.uint8)


def likeness(patch: Pixels, picture: Pixels) -> Pixels:
    """The correlation of `patch` with each place in `picture`. A plain patch is like nothing."""
    scores = cv2.matchTemplate(picture, patch, cv2.TM_CCOEFF_NORMED)
    return scores if np.ptp(patch) else np.zeros_like(scores)


def _strokes(grey: Pixels, paper: float) -> tuple[Pixels, tuple[float, float]]:
    """0 on the background and 1 on the strongest stroke nearby; then those two grey levels."""
    contrast = abs(grey.astype(np.float32) - np.float32(paper))
    peak = float(contrast.max())
    strongest = cv2.dilate(contrast, np.ones((15, 15), np.uint8))
    strokes: Pixels = contrast / np.maximum(strongest, max(FAINTEST_INK, 0.35 * peak))
    return strokes, (paper, float(grey.flat[contrast.argmax()]))


def _is_caret(differs: Pixels) -> bool:
    """One column, taller than the side that tells a small 8 from a 3, or cut off by an edge."""
    _, top, width, height = cv2.boundingRect(differs)
    return width == 1 and (height > SMALLEST_TEXT or top == 0 or top + height == len(differs))


def _without_lines(differs: Pixels) -> Pixels:
    """Takes out a few rows and columns: an underline or a ring's edge, and a caret."""
    height, width = differs.shape
    kept = differs.copy()
    ruled = runs(differs, max(11, min(width // 2, 25)) | 1, 1).max(axis=1)
    if ruled.sum() <= 2 + height // 8 and not ruled[height // 4 : height * 3 // 5].any():
        # The rest of such a row is the same line, broken by descenders.
        kept[np.convolve(ruled, [1, 1, 1])[1:-1] > 0] = 0
    upright = runs(differs, 1, max(9, height * 7 // 10) | 1).any(axis=0)
    # A caret makes no difference where it crosses a letter, but shows above and below it.
    upright |= (differs[0] & differs[-1]) > 0
    if upright.sum() <= 2 + height // 12:
        kept[:, upright] = 0
    return kept


def _edges(grey: Pixels) -> Pixels:
    edges = np.sqrt(cv2.max(*steps(grey)).astype(np.float32))
    return cv2.GaussianBlur(edges, (0, 0), 0.8)
