"""Finds where a stale target has gone, so that a refusal can say so. No press is ever moved."""

from trueaim.aim import ink
from trueaim.aim.geometry import Point, Rect
from trueaim.aim.pixels import Sample
from trueaim.aim.target import Target, matches

MOST_NAMES = 6


def relocate(target: Target, now: Sample) -> Point | None:
    """The one place in `now`, a whole monitor, that shows the target beside what named it."""
    seen, context = target.seen, target.context(now.crop(target.seen.area))
    around = (p for p in target.phrases if context.holds(p) and p not in target.label)
    lost = [phrase for phrase in around if not ink.stays(phrase, seen, now)]
    lost.sort(key=lambda phrase: phrase.distance(target.area.centre))
    names = list(filter(context.in_row, lost))[:MOST_NAMES] or lost[:1]
    if target.label and not context.twins:
        names = []
    anchors = target.label + names or ([target.box.grow(1)] if target.box else [])
    if not anchors:
        return None
    key = max(names or anchors, key=lambda box: box.width).grow(1).clip(seen.area)
    # A digit, an icon or a scrap of a picture recurs by chance.
    framed = target.box is not None and target.box.width < 8 * key.width
    if key.width < 1.6 * key.height and (names or not framed):
        return None

    def shows(picture: Sample, dx: int, dy: int) -> bool:
        whole = picture.area.covers(Rect.hull([*anchors, target.area]).shift(dx, dy))
        return whole and all(ink.stays(box, seen, picture, dx, dy) for box in anchors)

    shifts = ((x - key.x, y - key.y) for x, y in matches(seen.crop(key).pixels, now, 0.8))
    found = [shift for shift in shifts if shows(now, *shift) and not shows(seen, *shift)]
    if len(found) != 1 or shows(now, 0, 0):
        return None
    return Point(target.point.x + found[0][0], target.point.y + found[0][1])
