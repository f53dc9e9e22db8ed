"""Whether text has shown on the screen. A page may block a paste, and still redraw something."""

import re
from collections import Counter
from functools import partial

import cv2
import numpy as np

from trueaim.aim import ink
from trueaim.aim.geometry import Rect
from trueaim.aim.pixels import Sample, Screen
from trueaim.loop import read_back
from trueaim.loop.call import Call
from trueaim.loop.guards.caret import BLINK_SECS
from trueaim.loop.guards.surprise import Surprise
from trueaim.loop.watch import EffectWatch
from trueaim.reading.reader import SURE, Phrase

LATE_SECS = 2.0
MOST_READ = 8
_LOOK_ALIKES = str.maketrans("l10", "iio")


def has_shown(call: Call, watch: EffectWatch, before: Screen, text: str) -> bool:
    """Pasted text ends at the caret, even as dots. Where that does not tell, it has to be read."""
    clock, mirror = call.session.clock, call.session.mirror
    blinks = partial(mirror.history.since, clock.now(), carets=True)

    # After a last line break, what is above the caret may as well be outside the field.
    ends_line = text.rstrip(" \t").endswith("\n")
    blinking = not ends_line and clock.wait_for(blinks, BLINK_SECS, watch.pause)

    def seen() -> bool:
        fresh, moved = _new_phrases(watch, before)
        end = _ink_at(blinks()[-1].box, text, before, mirror.live) if blinking else None
        if lines := "\n" in text:
            # A complaint above the field pushes it down, with the letter that began the text.
            fresh = list(filter(ink.is_words, fresh))
        if end and (not lines or any(map(end.overlaps, fresh))):
            return True
        if _is_legible(text):
            return _spell(_read(call, fresh + moved), text)
        # Signs and most scripts cannot be read, but a complaint in plain words can be set aside.
        return (lines or not blinking) and not all(map(_is_plain, _read(call, fresh)))

    shown = clock.wait_for(seen, LATE_SECS, watch.pause, every=0.1)
    return shown or read_back.went_right(call, text)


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


def _ink_at(caret: Rect, text: str, before: Screen, after: Screen) -> Rect | None:
    """Where the text should end, if there is new ink there."""
    line, blanks = caret.height, len(text) - len(text.rstrip())
    end = caret.grow((3 + blanks) * line, 0).clip(after.monitor_at(caret.centre))
    return end if _has_new_ink(end, line, before, after, caret) else None


def _has_new_ink(
    area: Rect, line: int, before: Screen, after: Screen, caret: Rect | None = None
) -> bool:
    """Edges where there were none. A new colour or border brings no such edges but lines."""
    around = area.grow(2 * line).clip(after.monitor_at(area.centre))
    old = cv2.max(*ink.steps(before.crop(around).grey().pixels))
    down, across = ink.steps(after.crop(around).grey().pixels)
    lines = ink.runs((down >= ink.FAINTEST_LINE) & (across < ink.FAINTEST_LINE), 2 * line + 1, 1)
    lines |= ink.runs(across >= ink.FAINTEST_LINE, 1, line | 1)
    new = (cv2.max(down, across) >= 2 * ink.FAINTEST_INK) & (old < ink.FAINTEST_LINE)
    new &= cv2.dilate(lines, np.ones((7, 7), np.uint8)) == 0
    if caret:
        new[caret.grow(2).within(around)] = False
    return bool(new[area.within(around)].any())


def _new_phrases(watch: EffectWatch, before: Screen) -> tuple[list[Rect], list[Rect]]:
    """Those that have come, and those that may only have moved. Each list has the widest first."""
    after, fresh, moved = watch.evidence.screen, list[Rect](), list[Rect]()
    changed = [place.box for place in watch.evidence.places]
    for monitor in after.planes:
        if boxes := list(filter(monitor.overlaps, changed)):
            area = Rect.hull(boxes).grow(2 * ink.SMALLEST_TEXT).clip(monitor)
            old, new = before.crop(area).grey(), after.crop(area).grey()
            known = Counter(_shape(old, box) for box in ink.phrases(old))
            for box in sorted(ink.phrases(new), key=lambda box: box.y):
                known[shape := _shape(new, box)] -= 1
                if _has_new_ink(box, 2 * box.height, before, after):
                    (fresh if known[shape] < 0 else moved).append(box)
    return sorted(fresh, key=lambda box: -box.width), sorted(moved, key=lambda box: -box.width)


def _shape(picture: Sample, box: Rect) -> tuple[tuple[int, int], bytes]:
    return box.size, picture.crop(box).pixels.tobytes()


def _read(call: Call, boxes: list[Rect]) -> list[Phrase]:
    """The first few. One that cannot be read has no text."""
    boxes, read = boxes[:MOST_READ], list[Phrase]()
    for display in call.session.displays:
        if within := list(filter(display.overlaps, boxes)):
            read += call.reader.phrases(call.session.grey(display), within=within)
    return read + [Phrase("", box) for box in boxes if not any(box.overlaps(p.area) for p in read)]


def _spell(phrases: list[Phrase], text: str) -> bool:
    wanted, readings = _fragments(text), (_fragments(phrase.text) for phrase in phrases)
    seen = {one for read in readings if 2 * len(read & wanted) > len(read) for one in read & wanted}
    return len(seen) > min(5, len(wanted) // 3)


def _is_plain(phrase: Phrase) -> bool:
    return phrase.certainty >= SURE and _is_legible(phrase.text)


def _is_legible(text: str) -> bool:
    return 2 * sum(map(str.isascii, text)) > len(text) and len(_fragments(text)) > 2


def _fragments(text: str) -> set[str]:
    """Each run of four letters and digits in a line. Signs and spaces are often misread."""
    lines = re.sub(r"[^a-z0-9\n]", "", text.casefold()).translate(_LOOK_ALIKES).splitlines()
    return {line[at : at + 4] for line in lines for at in range(len(line) - 3)}
