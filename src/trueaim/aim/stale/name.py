"""Whether what names the target is as it was: its row, its label or its dialog."""

from functools import partial
from itertools import takewhile

from trueaim.aim import ink
from trueaim.aim.geometry import Point, Rect
from trueaim.aim.stale.bystanders import (
    is_aside,
    is_level,
    is_scrap,
    is_tally,
    names_above,
    without_backdrop,
)
from trueaim.aim.stale.differences import Differences
from trueaim.aim.target import Context

FIGURE_LINES = 6
"""The widest change that is a figure, such as a price or a time, and not a name."""


def name_kept(found: Differences, lost: list[Rect], added: list[Rect]) -> bool:
    target, context = found.target, found.target.context(found.now)
    lost, added = ([p for p in some if not is_scrap(p, target.line)] for some in (lost, added))
    retitled = [p for p in lost if context.heads(p) and any(map(p.overlaps, added))]
    retitled = [p for p in retitled if not is_tally(found, p, lost)]
    lost = [phrase for phrase in lost if context.holds(phrase) or phrase in retitled]
    added = list(filter(context.holds, added))
    lost, added = (without_backdrop(found, some) for some in (lost, added))
    # Words that the frame's own reading missed are lost too, if others have taken their place.
    lost += [p for p in added if not any(map(p.overlaps, lost)) and _overwrites(found, p)]
    added = [phrase for phrase in added if not is_aside(found, phrase, context)]
    nameless = bool(context.twins) or not target.label
    # A field that has no look-alike is known by its outline, whatever moves above it.
    anywhere = bool(context.twins) or not (target.label or target.box)
    for phrases, old, new in ((lost, found.seen, found.now), (added, found.now, found.seen)):
        for phrase in phrases:
            if not (found.is_ours(phrase) or _is_motion(found, phrase, context)):
                return False
            if (anywhere or context.in_row(phrase)) and found.moved(phrase, old, new):
                return False
    lost = [
        phrase for phrase in lost if not (_restyled(found, phrase) or found.is_animated(phrase))
    ]
    lost = list(filter(context.holds, lost))
    if not target.label:
        # What we have drawn on a canvas is no name for the rest of it.
        lost = [phrase for phrase in lost if found.causes(phrase) - {"hover"} != {"drag"}]
    return not (nameless and lost) or _still_told_apart(found, lost, context)


def _overwrites(found: Differences, phrase: Rect) -> bool:
    old, new = (sample.crop(phrase).pixels for sample in (found.seen, found.now))
    return bool(ink.lost_curves(old, new).any())


def _still_told_apart(found: Differences, lost: list[Rect], context: Context) -> bool:
    target = found.target
    names = [p for p in target.phrases if context.holds(p) and p not in target.label]
    kept = [p for p in names if not any(map(p.overlaps, lost))]
    if not context.twins:
        passing = [p for p in lost if found.causes(p) == {"hover"} or _is_motion(found, p, context)]
        if passing == lost:
            return True
        names = [name for name in names if not any(map(name.overlaps, passing))]
        nearest = min(names, key=lambda p: p.distance(target.area.centre), default=None)
        return nearest in kept if target.box else bool(kept) or _is_cleared(found, context)

    titles = (p for p in lost if ink.is_words(p) and any(map(p.overlaps, context.titles)))
    if any("typing" not in found.causes(title) for title in titles):
        return False

    def differs(phrase: Rect, twin: Point) -> bool:
        # Words in a side panel are no part of the row: the twin has none in that place.
        there = phrase.shift(*twin)
        picture = found.seen if twin in target.twins else found.now
        there_now = ink.phrases(picture.crop(there.grow(target.line)))
        level = any(abs(p.centre.y - there.centre.y) <= target.line / 3 for p in there_now)
        return level and not ink.stays(phrase, found.seen, picture, *twin)

    # A row's name cannot tell it from a look-alike in the same row.
    twins = [twin for twin in context.twins if abs(twin.y) > 1] or context.twins
    twins = sorted(twins, key=lambda twin: abs(twin.x) + abs(twin.y))[:8]
    # Its name is the first thing that none of them shares.
    words = [p for p in names if p.width >= 1.5 * target.line] + target.label
    words.sort(key=lambda p: (not context.in_row(p), p.x if context.in_row(p) else -p.y))
    unshared = (p for p in words if all(differs(p, twin) for twin in twins))
    if name := next(unshared, None):
        # A line is read from its start, and may end with a clock.
        level = takewhile(partial(is_level, name, line=target.line), unshared)
        name = min([name, *level], key=lambda phrase: phrase.x)
    if name is None and all(abs(twin.y) <= 1 for twin in context.twins):
        # Swatches have no names. What we change far along their strip is none either.
        return all(found.is_ours(p) and p.distance(target.point) > 8 * target.line for p in lost)
    return name in kept + target.label


def _is_cleared(found: Differences, context: Context) -> bool:
    """Whether a blank target's whole row is now blank, as it is in a new document."""
    row = context.row.clip(found.area)
    return not (found.target.label or ink.phrases(found.now.crop(row)))


def _restyled(found: Differences, phrase: Rect) -> bool:
    return found.causes(phrase) == {"hover"} and ink.resembles(phrase, found.seen, found.now)


def _is_motion(found: Differences, phrase: Rect, context: Context) -> bool:
    line, changed = found.target.line, found.changed_part(phrase)
    in_row, above = context.in_row(phrase), names_above(found, context)
    # A tip may rotate above a button. In the question that it answers, only a figure may.
    question = any(map(phrase.overlaps, above)) and all(name.y < phrase.bottom for name in above)
    sentence = phrase.grow(FIGURE_LINES * line, 0)
    words = (p for p in found.target.phrases if p.overlaps(sentence) and ink.is_words(p))
    words = (p for p in words if p.height < 1.4 * line)
    extent = found.changed_part(Rect.hull([phrase, *words]).clip(sentence)) if question else changed
    figure = extent.width <= FIGURE_LINES * line or ink.is_drawing(phrase, line)
    if question and not ink.is_drawing(phrase, line):
        pictures = (one.crop(extent.grow(1, 2)).pixels for one in (found.seen, found.now))
        figure = figure and not any(map(ink.has_small_letters, pictures))
    # One cell of a table of live figures may have changed only once.
    if (figure or not in_row) and found.known.spreads(
        phrase.grow(9 * line, 9 * line if not figure else 25 * line)
    ):
        return True
    if figure or (found.target.label and not (context.twins or in_row or question)):
        # A clock's tens change seldom, but the units after them keep its beat.
        digits = Rect(changed.x, changed.y, changed.width + line, changed.height).clip(phrase)
        return found.known.movement(digits) is not None
    return found.known.movement(changed) == "animation"
