"""What lies in a target's context, and yet does not name it."""

import numpy as np

from trueaim.aim import ink
from trueaim.aim.geometry import Rect
from trueaim.aim.stale.differences import NOISE, Differences
from trueaim.aim.target import TWIN, Context, matches


def is_scrap(phrase: Rect, line: int) -> bool:
    """Too small for a letter, as the round end of a scroll bar's thumb is."""
    return phrase.width < line and phrase.height < line / 2


def is_aside(found: Differences, phrase: Rect, context: Context) -> bool:
    """What comes on blank paper renames nothing if it is a mere sign. Nor do words on a line of
    their own: below the target, in another pane, or beyond a nearer name."""
    target, line = found.target, found.target.line
    if np.ptp(found.seen.crop(phrase).pixels) > NOISE:
        return False
    if max(phrase.size) <= 1.5 * line and not ink.is_words(phrase):
        return True
    if any(map(phrase.grow(3 * line, 0).overlaps, target.phrases)):
        return False
    if phrase.y >= target.area.bottom and not any(map(phrase.overlaps, context.titles)):
        return True
    # What is beside a look-alike in the same row is that one's.
    places = (target.area.shift(*twin) for twin in context.twins if abs(twin.y) <= 1)
    if any(p.distance(phrase.centre) < target.area.distance(phrase.centre) / 2 for p in places):
        return True
    pane = target.panel
    if pane.height > 3 * target.area.height and not pane.x < phrase.centre.x < pane.right:
        return True
    above = names_above(found, context)
    return not context.in_row(phrase) and any(phrase.bottom < name.y for name in above)


def without_backdrop(found: Differences, phrases: list[Rect]) -> list[Rect]:
    """Beside a dialog that holds its look-alikes and their names, the page shows. Unlike a table's
    other columns, that is not in step with their rows."""
    target, panel, line = found.target, found.target.panel, found.target.line
    outside = [p for p in phrases if not panel.x < p.centre.x < panel.right]
    rows = (twin for twin in target.twins if abs(twin.y) > target.area.height // 2)
    read = (twin for twin in rows if found.area.covers(target.area.shift(*twin)))
    twins = sorted(read, key=lambda twin: abs(twin.y))[:4]
    own = (p for p in target.phrases if panel.covers(p) and is_level(p, target.area, line))

    def tells(name: Rect) -> bool:
        return not any(ink.stays(name, found.seen, found.seen, *twin) for twin in twins)

    def in_step(phrase: Rect) -> bool:
        column = [p for p in target.phrases if p.x < phrase.right and phrase.x < p.right]
        level = (any(is_level(p, phrase.shift(*twin), line) for p in column) for twin in twins)
        return 2 * sum(level) >= len(twins)

    if not (outside and twins and any(map(tells, filter(ink.is_words, own)))):
        return phrases
    return [phrase for phrase in phrases if phrase not in outside or in_step(phrase)]


def is_tally(found: Differences, phrase: Rect, lost: list[Rect]) -> bool:
    """Faint print after a title that has stayed, in which only a figure has changed."""
    line, seen = found.target.line, found.seen
    before = (p for p in found.target.phrases if 0 <= phrase.x - p.right < 4 * line)
    title = max((p for p in before if is_level(p, phrase, line)), default=None)
    if not title or title in lost or not ink.is_words(title) or title.height < phrase.height:
        return False
    if np.ptp(seen.crop(title).pixels) < 1.2 * np.ptp(seen.crop(phrase).pixels):
        return False
    around = found.now.crop(phrase.grow(3 * line, 2))
    words = (seen.crop(part.grow(1)).pixels for part in ink.parts(phrase, seen))
    gone = [word for word in words if not matches(word, around, TWIN, 1)]
    kept = len(ink.parts(phrase, seen)) > len(gone)
    return kept and not any(map(ink.has_small_letters, gone))


def is_level(one: Rect, other: Rect, line: int) -> bool:
    return abs(one.centre.y - other.centre.y) <= line / 3


def names_above(found: Differences, context: Context) -> list[Rect]:
    words = (p for p in found.target.phrases if ink.is_words(p) and context.block.holds(p.centre))
    return [phrase for phrase in words if phrase.bottom <= found.target.area.y]
