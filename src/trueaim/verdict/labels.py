"""Gives each place that changed one label. The first rule that applies decides."""

from collections.abc import Callable

from trueaim.aim.change import TILE
from trueaim.verdict import stops
from trueaim.verdict.appearance import EDGE, TALLEST_LINE, is_upright_bar
from trueaim.verdict.case import TRAILING_SECS, Case
from trueaim.verdict.evidence import Evidence, is_busy
from trueaim.verdict.findings import (
    BLUR,
    BRIEF,
    EFFECT,
    FAINT,
    MAYBE_CLOCK,
    MAYBE_TRAILING,
    WENT_ON,
    Finding,
)
from trueaim.verdict.hover import hover, pointer_test, scroll_bar, tooltip
from trueaim.verdict.rhythm import (
    CALM_SECS,
    FAR_LARGER,
    JITTER_SECS,
    ONE_BURST_SECS,
    PROMPT_SECS,
    STALL_SECS,
    TICK_SECS,
    is_wordlike,
    same_line,
)


def came_and_went(case: Case) -> Finding | None:
    if case.looks.count:
        return None
    evidence, place = case.evidence, case.place
    strong = any(change.strength > EDGE for change in case.steps)
    flashed = case.at_pointer and case.prompt and not case.began_before
    lasted = place.last - place.first > ONE_BURST_SECS and not case.began_before
    # A drag's hover passes along its path, and a view glows when the wheel cannot move it.
    passing = evidence.kind == "scroll" or (evidence.kind == "drag" and place.first < evidence.sent)
    move = case.move
    bar = is_upright_bar(case.box)
    followed = move and move is not evidence.arrival and any(map(case.beside, move[:2]))
    return BRIEF if strong and (flashed or lasted) and not (passing or followed or bar) else FAINT


def new_caret(case: Case) -> Finding | None:
    """One that has come to a new place counts, though it may have blinked off since."""
    placed = (
        case.place.changes[0].caret == "on"
        and case.evidence.kind == "click"
        and case.delay < CALM_SECS
    )
    return EFFECT if placed else None


def speck(case: Case) -> Finding | None:
    aimed = (case.evidence.point is None and case.prompt) or case.at_pointer
    return FAINT if not aimed and case.looks.count and case.looks.is_speck else None


def own_rhythm(case: Case) -> Finding | None:
    """With no control to go by, a place is watched to see whether it goes on by itself."""
    until, first = watch_until(case), case.place.changes[0]
    if until is None and (first.steps <= 2 or case.at_pointer):
        return None
    for later in case.evidence.expected:
        small, large = sorted((later.box.area, case.box.area))
        alike = large < FAR_LARGER * small and later.expected != "caret"
        ticks = later.expected == "beat" and same_line(later.box, case.box)
        there = alike and (later.box.overlaps(case.box) or ticks)
        there |= later.box == case.box
        if later.expected == "run" and first.steps == 1 and first.still_for > STALL_SECS:
            continue  # A run never pauses so long, so this one has only now been started.
        if later.time > case.place.first and (there or later.born == first.born):
            return WENT_ON
    # A crowded machine makes a clock too irregular to prove.
    again = case.place.last - first.time > STALL_SECS and first.box.grow(2).covers(case.box)
    ticked = again and case.place.steps == 2
    return MAYBE_CLOCK if until and (case.now < until or ticked) else None


def part_of_a_picture(case: Case) -> Finding | None:
    """Any part of a video may begin to move. What stays there, as words do, was put there."""
    if not any(area.grow(TILE).covers(case.box) for area in stops.pictures(case.evidence)):
        return None
    stays = case.box.area >= stops.LEGIBLE_AREA and case.place.steps <= 2
    return None if stays else Finding("ambient", "it is part of a moving picture")


def watch_until(case: Case) -> float | None:
    first = case.place.changes[0]
    running = first.steps > 2 and not case.began_before
    unfamiliar = first.still_for < TICK_SECS + STALL_SECS and is_wordlike(case.box)
    if case.at_pointer or case.began_before or not (running or unfamiliar):
        return None
    evidence = case.evidence
    if case.delay > evidence.patience and is_busy(evidence.work, evidence.sent, first.time):
        return None  # It is what the application had been working on.
    on_the_second = abs(first.still_for - 1) <= JITTER_SECS + first.slack
    if (on_the_second or not case.at_once) and not running:
        return case.place.first + TICK_SECS
    return case.place.last + STALL_SECS if running or not first.still_for else None


def blur(case: Case) -> Finding | None:
    if case.evidence.kind != "click" or case.at_pointer or not case.looks.lost_its_ring:
        return None
    had_caret = any(c.caret and case.box.covers(c.box) for c in case.evidence.control)
    like_a_field = case.box.height <= TALLEST_LINE and not case.began_before
    return BLUR if had_caret or like_a_field else None


def trailing(case: Case) -> Finding | None:
    """A small change that is tied to the press by neither time nor place."""
    evidence = case.evidence
    hurried = evidence.began - evidence.last_effect < TRAILING_SECS
    stray = evidence.point and not case.beside(evidence.point) and is_wordlike(case.box)
    return (
        MAYBE_TRAILING if hurried and stray and PROMPT_SECS < case.delay < TRAILING_SECS else None
    )


RULES: list[Callable[[Case], Finding | None]] = [
    new_caret,
    speck,
    own_rhythm,
    part_of_a_picture,
    came_and_went,
    blur,
    tooltip,
    scroll_bar,
    pointer_test,
    hover,
    trailing,
]


def cases(evidence: Evidence, now: float) -> list[Case]:
    found = [Case(evidence, place, now) for place in evidence.places]
    for case in found:
        case.finding = next(filter(None, (rule(case) for rule in RULES)), EFFECT)
    return found
