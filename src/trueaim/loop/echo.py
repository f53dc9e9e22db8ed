"""Whether text has shown on the screen. A page may block a paste, and still redraw something."""

import re
from contextlib import suppress
from functools import partial

import cv2
import numpy as np

from trueaim.aim import ink
from trueaim.aim.geometry import Rect
from trueaim.aim.pixels import Pixels, Screen
from trueaim.errors import Unsupported
from trueaim.loop import read_back
from trueaim.loop.call import Call
from trueaim.loop.guards.caret import BLINK_SECS
from trueaim.loop.guards.surprise import Surprise
from trueaim.loop.watch import EffectWatch

LATE_SECS = 2.0
FARTHEST_SHIFT = 200
MOST_READ = 8
_LOOK_ALIKES = str.maketrans("l10", "iio")


def has_shown(call: Call, watch: EffectWatch, before: Screen, text: str) -> bool:
    """Pasted text ends at the caret, even as dots. Where that does not tell, it has to be read."""
    clock, mirror = call.session.clock, call.session.mirror
    blinks = partial(mirror.history.since, clock.now(), carets=True)

    def at_caret() -> bool:
        return _ends_at(blinks()[-1].box, text, before, mirror.live)

    def elsewhere() -> bool:
        with suppress(Unsupported):
            if _is_legible(text):
                return _can_be_read(call, watch, before, text)
        return not blinking and bool(_new_phrases(watch, before))

    # After a last line break, what is above the caret may as well be outside the field.
    ends_line = text.rstrip(" \t").endswith("\n")
    blinking = not ends_line and clock.wait_for(blinks, BLINK_SECS, watch.pause)
    if clock.wait_for(at_caret if blinking else elsewhere, LATE_SECS, watch.pause, every=0.1):
        return True
    return read_back.went_right(call, text) or elsewhere()


def need_in_list(call: Call) -> None:
    """Keys that showed nothing stop a list, unless they show late or a terminal may hide them."""
    session = call.session
    if not (call.in_list and session.awaited) or session.backend.system.in_terminal():
        return
    began, mirror = session.awaited.time, session.mirror

    def shows_late() -> bool:
        def changed() -> bool:
            return any(not change.expected for change in mirror.history.since(began))

        with session.in_foreground():
            return session.clock.wait_for(changed, LATE_SECS, mirror.pause)

    call.surprise = call.surprise or Surprise("the text did not show", shows_late)


def _ends_at(caret: Rect, text: str, before: Screen, after: Screen) -> bool:
    line, blanks = caret.height, len(text) - len(text.rstrip())
    end = caret.grow((3 + blanks) * line, 0).clip(after.monitor_at(caret.centre))
    if not _has_new_ink(end, line, before, after, caret):
        return False
    # A complaint above the field pushes what it holds down. Rows of dots are alike anyway.
    return "\n" not in text or not _has_moved(end, caret, before, after)


def _has_new_ink(
    area: Rect, line: int, before: Screen, after: Screen, caret: Rect | None = None
) -> bool:
    """Edges where there were none. A new colour or border brings no such edges but lines."""
    around = area.grow(2 * line).clip(after.monitor_at(area.centre))
    old, (down, across) = _edges(before, around), ink.steps(after.crop(around).grey().pixels)
    lines = ink.runs((down >= ink.FAINTEST_LINE) & (across < ink.FAINTEST_LINE), 2 * line + 1, 1)
    lines |= ink.runs(across >= ink.FAINTEST_LINE, 1, line | 1)
    new = (cv2.max(down, across) >= 2 * ink.FAINTEST_INK) & (old < ink.FAINTEST_LINE)
    new &= cv2.dilate(lines, np.ones((7, 7), np.uint8)) == 0
    if caret:
        new[caret.grow(2).within(around)] = False
    return bool(new[area.within(around)].any())


def _edges(screen: Screen, area: Rect) -> Pixels:
    return cv2.max(*ink.steps(screen.crop(area).grey().pixels))


def _has_moved(area: Rect, caret: Rect, before: Screen, after: Screen) -> bool:
    part = max(area.minus(caret.grow(2)), key=lambda box: _edges(after, box).sum())
    column = before.crop(part.grow(0, FARTHEST_SHIFT)).grey().pixels
    return bool(cv2.matchTemplate(column, after.crop(part).grey().pixels, cv2.TM_SQDIFF).min() < 99)


def _new_phrases(watch: EffectWatch, before: Screen) -> list[Rect]:
    after = watch.evidence.screen
    areas = (after.crop(place.box.grow(ink.SMALLEST_TEXT)) for place in watch.evidence.places)
    found = {box for area in areas for box in ink.phrases(area.grey())}
    return [box for box in found if _has_new_ink(box, 2 * box.height, before, after)]


def _can_be_read(call: Call, watch: EffectWatch, before: Screen, text: str) -> bool:
    wanted, seen = _fragments(text), set[str]()
    boxes = sorted(_new_phrases(watch, before), key=lambda box: -box.width)[:MOST_READ]
    for display in call.session.displays:
        if within := list(filter(display.overlaps, boxes)):
            for phrase in call.reader.phrases(call.session.grey(display), within=within):
                read = _fragments(phrase.text)
                seen |= read & wanted if 2 * len(read & wanted) > len(read) else set()
    return len(seen) > min(5, len(wanted) // 3)


def _is_legible(text: str) -> bool:
    return 2 * sum(map(str.isascii, text)) > len(text) and len(_fragments(text)) > 2


def _fragments(text: str) -> set[str]:
    """Each run of four letters and digits in a line. Signs and spaces are often misread."""
    lines = re.sub(r"[^a-z0-9\n]", "", text.casefold()).translate(_LOOK_ALIKES).splitlines()
    return {line[at : at + 4] for line in lines for at in range(len(line) - 3)}
