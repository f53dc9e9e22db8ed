"""Whether a change is more of what its place was doing by itself.

The control is how a place behaved while it was *calm*, with no input of ours just before. Four
things can be expected to go on:

- a *run*, such as a spinner or a video, which never pauses for long;
- a *beat*, such as a clock, which comes back after the same interval;
- a *spread*, such as live figures or streamed text, where one word after another changes;
- a caret, which blinks where it is.

What changed once or twice, such as a page that loaded, predicts nothing. Nor does what lights up as
our pointer comes and goes.
"""

import math
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal, NamedTuple, Protocol

import numpy as np

from trueaim.aim.change import TILE, Patch
from trueaim.aim.geometry import Rect, merge
from trueaim.aim.pixels import Sample

Pattern = Literal["run", "beat", "spread", "caret"]

MEMORY_SECS = 12.0
CALM_SECS = 0.6
"""By this long after an input, what it set off is usually over."""
PROMPT_SECS = 0.07
"""A change this soon after an input is seldom a coincidence."""
ONE_BURST_SECS = 0.15
HOVER_FADE_SECS = 0.3
STALL_SECS = 0.45
"""The longest pause in a run. A busy machine drops frames."""
PROVING_SECS = 0.5
"""A run that lasts this long in calm is no transition."""
TICK_SECS = 1.15
"""A clock changes again within this long."""
JITTER_SECS = 0.1
TOUCH = 3
DIGITS = 12
"""The most tiles that a clock's tick changes."""
NEIGHBOURHOOD = 48
WORDS = 400, 96
"""The largest box that may be a few words."""
FAR_LARGER = 20
GROWTH = 3
"""One step may break this many times as much new ground as earlier steps did."""
FEWEST_REPEATS = 4
"""Of steps, ticks or words, before something irregular is believed."""
LINE_REACH = 8
"""How far words belong together, in heights of a line."""


class Look(NamedTuple):
    since: float
    time: float
    acting: bool


@dataclass(frozen=True, eq=False)
class Change:
    """A patch, with what the past said of it when it came."""

    time: float
    box: Rect
    tiles: Sample
    strength: int
    caret: Literal["on", "off"] | None
    acting: bool
    """It came while an action was being judged."""
    slack: float
    """How much earlier it may have come, as looks take time."""
    size: int
    """In tiles."""
    delay: float
    """After our last input, at the least."""
    born: float
    """When its unbroken series of steps began."""
    calm_since: float
    steps: int = 1
    hovered: bool = False
    """Our pointer had just come to it, or left it."""
    hovered_steps: int = 0
    """How many of the earlier steps were so."""
    new_ground: int = 0
    """How many of its tiles had not been changing."""
    still_for: float = math.inf
    """How long its place was known to have been still."""
    expected: Pattern | None = None


class Past(Protocol):
    started: float
    last_input: float
    action_began: float
    caret_moved: float

    def near(self, area: Rect, since: float) -> list[Change]: ...

    def is_ours(self, change: Change) -> bool: ...

    def pointer_passed(self, area: Rect, since: float) -> bool: ...


def follow(past: Past, patches: list[Patch], look: Look) -> list[Change]:
    changes = [_follow(past, patch, look) for patch in patches]
    # A clock's tens digit has not changed before, but changes with the units beside it.
    lines = [one for one in changes if one.expected in ("beat", None) and not one.caret]
    for index, change in enumerate(changes):
        beside = [] if change.expected else [one for one in lines if same_line(one.box, change.box)]
        if any(one.expected == "beat" for one in beside):
            changes[index] = replace(change, expected="beat")
        elif beside:
            changes[index] = replace(change, still_for=min(one.still_for for one in beside))
    return sorted(changes, key=lambda change: change.caret == "on")


def same_line(tick: Rect, box: Rect) -> bool:
    return is_wordlike(tick) and tick.grow(LINE_REACH * tick.height, tick.height // 2).covers(box)


def is_wordlike(box: Rect) -> bool:
    return box.width <= WORDS[0] and box.height <= WORDS[1]


def count_tiles(changes: list[Change], within: Rect) -> Sample:
    """How many of the changes each tile had a part in. `within` counts in tiles."""
    counts = np.zeros((within.height, within.width), np.int32)
    for change in changes:
        if (part := change.tiles.crop(within)).area.area:
            counts[part.area.within(within)] += part.pixels
    return Sample(within, counts)


def _follow(past: Past, patch: Patch, look: Look) -> Change:
    now, box, size = look.time, patch.box, int(np.count_nonzero(patch.tiles.pixels))
    calm_since = now if now - past.last_input >= CALM_SECS else math.inf
    seen = now, box, patch.tiles, patch.strength, patch.caret, look.acting, now - look.since
    change = Change(
        *seen, size=size, delay=look.since - past.last_input, born=now, calm_since=calm_since
    )
    if patch.caret:
        return replace(change, expected="caret" if _blinks(past, change) else None)
    if _blinks_unseen(past, change):
        return replace(change, caret="off", expected="caret")
    kin, still_for = [], now - past.started
    for earlier in past.near(box.grow(TOUCH), now - MEMORY_SECS):
        playing = earlier.expected == "run" and look.since - earlier.time <= STALL_SECS
        redrew_it = earlier.size > FAR_LARGER * size and not playing
        if redrew_it or _counts(past, earlier):
            still_for = now - earlier.time
            kin += [earlier] * (not redrew_it)
    across = WORDS[0] if box.height <= TILE else NEIGHBOURHOOD
    around = past.near(box.grow(across, NEIGHBOURHOOD), look.since - STALL_SECS)
    running = [one for one in around if one.expected == "run"]
    amid_motion = any(one.box.overlaps(box.grow(NEIGHBOURHOOD)) for one in running)
    hovered = past.pointer_passed(box.grow(TOUCH), look.since - HOVER_FADE_SECS)
    change = replace(change, still_for=0.0 if amid_motion else still_for, hovered=hovered)
    # A progress bar jumps along its track, and starts again from the other end.
    if track := [one for one in running if _same_track(one.box, box)]:
        return replace(_step(change, track[-1]), expected="run")
    if kin:
        change = _continue(change, kin, hovered or now - past.action_began <= PROMPT_SECS)
    if not change.expected and _spreads(past, change):
        return replace(change, expected="spread")
    return change


def _counts(past: Past, earlier: Change) -> bool:
    """Input that is repeated evenly must not be learned as a clock."""
    return not earlier.caret and (earlier.time >= past.action_began or not past.is_ours(earlier))


def _continue(change: Change, kin: list[Change], prompt: bool) -> Change:
    ground = count_tiles(kin, change.tiles.area).pixels
    change = replace(change, new_ground=int((change.tiles.pixels & (ground == 0)).sum()))
    fits = _fits(change, kin)
    recent = [one for one in kin if change.time - change.slack - one.time <= STALL_SECS]
    parent = max(recent, key=lambda one: (one.expected == "run", one.steps), default=None)
    if parent and (fits or not parent.expected):
        change = _step(change, parent)
    if not fits:
        return change
    if _has_lasted(change):
        return replace(change, expected="run")
    ticks = [one for one in kin if one.expected or not one.hovered]
    beats = ticks and _on_beat(change, ticks, prompt)
    return replace(change, expected="beat") if beats else change


def _has_lasted(change: Change) -> bool:
    own_steps = change.steps - change.hovered_steps
    return own_steps >= FEWEST_REPEATS and change.time - change.calm_since >= PROVING_SECS


def _same_track(one: Rect, other: Rect) -> bool:
    return (one.y, one.height) == (other.y, other.height) and one.height <= 2 * TILE


def _step(change: Change, parent: Change) -> Change:
    return replace(
        change,
        born=parent.born,
        steps=parent.steps + 1,
        hovered_steps=parent.hovered_steps + (parent.hovered and not parent.expected),
        calm_since=min(parent.calm_since, change.calm_since),
    )


def _fits(change: Change, kin: list[Change]) -> bool:
    """A spinner or a digit may step aside by its own size. A video may not."""
    if all(one.box.width <= TOUCH < one.box.height for one in kin):
        return change.box.width <= TOUCH  # A caret that fades does not foretell a letter.
    usual = max((one.new_ground for one in kin[-FAR_LARGER:] if one.steps > 2), default=0)
    moving = [one for one in kin if one.expected] or kin
    own_size = max((one.size for one in moving if is_wordlike(one.box)), default=0)
    return change.new_ground <= GROWTH * max(usual, own_size)


def _on_beat(change: Change, kin: list[Change], prompt: bool) -> bool:
    digits = max(change.size, kin[-1].size) <= DIGITS and not kin[-1].acting
    if not digits and all(one.calm_since == math.inf for one in (*kin, change)):
        return False
    *earlier, latest = _bursts([*kin, change])
    if latest is not change:
        return latest.expected == "beat" and change.time - latest.time <= STALL_SECS
    if not earlier:
        return False
    gap, tolerance = change.time - earlier[-1].time, JITTER_SECS + change.slack + earlier[-1].slack
    gaps = [later.time - one.time for one, later in pairwise(earlier[-FEWEST_REPEATS - 1 :])]
    # One earlier tick will do for a clock, unless either may have been an answer to us.
    second = [1.0] * (not prompt and (digits or earlier[-1].delay > ONE_BURST_SECS))
    if any(abs(gap - usual) <= tolerance for usual in second + gaps if usual > STALL_SECS):
        return True
    erratic = len(gaps) + 1 >= FEWEST_REPEATS and max(gaps) - min(gaps) > JITTER_SECS
    return erratic and max(gap, *gaps) <= TICK_SECS + STALL_SECS


def _spreads(past: Past, change: Change) -> bool:
    line = change.box.height
    if not is_wordlike(change.box):
        return False
    reach = change.box.grow(2 * LINE_REACH * line, LINE_REACH * line)
    words = [
        one
        for one in past.near(reach, change.time - MEMORY_SECS / 2)
        if line / 2 < one.box.height < 2 * line
        and (one.expected == "spread" or one.calm_since < math.inf)
        and _counts(past, one)
    ]
    if len(words) < FEWEST_REPEATS or change.time - words[-1].time > TICK_SECS + change.slack:
        return False
    # Each place counts by its first change, as a row of clocks or spinners does not spread.
    places = merge({one.box for one in words}, TOUCH - 1)
    firsts = {next(one.time for one in words if place.covers(one.box)) for place in places}
    if len({round(time / ONE_BURST_SECS) for time in firsts}) < FEWEST_REPEATS:
        return False
    prompt = change.delay <= PROMPT_SECS
    margin = (line, 2 * line) if prompt else (LINE_REACH * line, LINE_REACH * line // 2)
    return Rect.hull(places).grow(*margin).overlaps(change.box)


def _blinks(past: Past, change: Change) -> bool:
    """A caret that shows in a new place has moved, unless we may not have watched a whole blink."""
    if change.caret == "off":
        return True
    since = max(change.time - change.slack - TICK_SECS - STALL_SECS, past.caret_moved)
    if any(one.caret or one.box == change.box for one in past.near(change.box, since)):
        return True
    return change.time - past.started < CALM_SECS + JITTER_SECS


def _blinks_unseen(past: Past, change: Change) -> bool:
    """A caret that fades or touches a border does not stand out, but it has blinked before."""
    if not change.box.width <= TOUCH < change.box.height <= WORDS[1]:
        return False
    earlier = past.near(change.box, change.time - change.slack - TICK_SECS - STALL_SECS)
    return any(one.box == change.box and not past.is_ours(one) for one in earlier)


def _bursts(changes: list[Change]) -> list[Change]:
    """The first change of each."""
    later = (b for a, b in pairwise(changes) if b.time - b.slack - a.time > ONE_BURST_SECS)
    return [*changes[:1], *later]
