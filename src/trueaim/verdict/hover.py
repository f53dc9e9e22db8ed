"""The rules for what our own pointer causes, by coming, going or resting.

Where they leave a doubt, the judge tests it: the pointer goes back to where it came from, and
returns. That is done only for a restyling or a box of a tooltip's size, when nothing else has
changed, and never with a button held. What may be a menu would close, so it is left alone. Once a
control has shown its hover, a bold step is the press's and needs no test.
"""

import math

from trueaim.aim.change import NOISE, changed_pixels
from trueaim.verdict.appearance import LONG, RIM, TALLEST_LINE, THICKEST_BAR, TOOLTIP, Appearance
from trueaim.verdict.case import TINT, UNDERLINE_REACH, Case
from trueaim.verdict.evidence import Move
from trueaim.verdict.findings import (
    AFTER_A_MOVE,
    BRIEF,
    FOLLOWED,
    LIKE_A_TOOLTIP,
    MAYBE_HOVER,
    STAYED,
    TOOLTIP_CLOSED,
    Finding,
)
from trueaim.verdict.rhythm import CALM_SECS, ONE_BURST_SECS, PROMPT_SECS, TOUCH


def tooltip(case: Case) -> Finding | None:
    evidence = case.evidence
    if any(area.grow(2 * RIM).covers(case.box) for area in evidence.tooltips):
        return Finding("hover", "it is a tooltip")
    named = any(area.grow(2 * RIM).covers(case.box) for area in evidence.earlier_tooltips)
    pointers = filter(None, (evidence.pointer, evidence.left))
    beside = any(map(case.beside, pointers)) and not case.at_pointer
    if named or (beside and case.looks.is_plaque):
        # With no earlier action, nothing of ours can have opened it.
        if evidence.rested is None and named:
            return TOOLTIP_CLOSED
        with_the_move = case.began_before or case.place.first < evidence.sent - PROMPT_SECS
        with_the_move |= evidence.rested is None and not case.at_once and case.place.steps <= 2
        left_it = evidence.left and case.beside(evidence.left) and not case.under(evidence.left)
        if with_the_move and left_it and case.looks.went:
            return TOOLTIP_CLOSED
        earlier = evidence.rested, evidence.arrival.before if evidence.arrival else None
        if any(case.looks_as(screen, case.after) for screen in earlier):
            return TOOLTIP_CLOSED
    return None


def scroll_bar(case: Case) -> Finding | None:
    """Overlay bars show at any move or turn of the wheel, and fade by themselves."""
    box, kind = case.box, case.evidence.kind
    if kind == "scroll" and case.fades and case.place.steps > 2:
        return Finding("hover", "a view glowed or showed its bar, but nothing moved")
    if box.height > box.width:
        stirred = case.move is not None or case.fades or not case.prompt
    else:
        # A level bar may as well be a field, a progress bar or a tab's underline.
        fading = case.fades and box.height <= 2 * RIM
        stirred = fading and box.width > LONG * THICKEST_BAR and not case.at_pointer
    if not (stirred or (kind == "scroll" and not case.at_pointer)) or not case.looks.is_bar:
        return None
    moved = kind in ("scroll", "drag") and case.looks.slid and not case.fades
    return None if moved else Finding("hover", "a scroll bar showed or faded")


def pointer_test(case: Case) -> Finding | None:
    """Our own test draws and undraws hover effects, and leaves nothing new."""
    evidence = case.evidence
    if not (evidence.arrival and any(case.move is move for move in evidence.test)):
        return None
    earlier = evidence.test[0].before, evidence.before, evidence.arrival.before
    same = any(case.looks_as(screen, evidence.screen) for screen in earlier)
    return AFTER_A_MOVE if same else None


def hover(case: Case) -> Finding | None:
    move, evidence = case.move, case.evidence
    if move is None or _follows_the_hover(case, move) or not _is_hover_like(case, move):
        return None
    if move is not evidence.arrival:
        lit = case.restyled and any(map(case.under, (move.origin, move.point)))
        return AFTER_A_MOVE if lit or case.tinted else MAYBE_HOVER
    undone = case.fades and not case.at_pointer and case.looks_as(move.before, case.after)
    if undone or (case.tinted and _is_left_behind(case)):
        return Finding("hover", "the pointer's move had begun it")
    tooltip = case.late and case.looks.is_plaque and not case.at_pointer
    if _may_be_a_menu(case, move):
        # It might close when the pointer leaves, so it is never put to the test.
        return LIKE_A_TOOLTIP if tooltip else None
    if tooltip and case.beside(move.point) and math.dist(*move[:2]) < TOOLTIP[1]:
        return LIKE_A_TOOLTIP  # Going back so short a way may not leave the control.
    if not evidence.may_move:
        return None
    if len(evidence.test) < 2:
        return MAYBE_HOVER
    if not has_gone(case):
        return STAYED
    return FOLLOWED if has_returned(case) else BRIEF


def _follows_the_hover(case: Case, move: Move) -> bool:
    """A place that has answered the pointer's coming goes on by small steps. A bold one is new."""
    evidence = case.evidence
    hover = [c for c in evidence.control if c.time > move.time and c.box.overlaps(case.box)]
    bold = next((change for change in case.place.changes if change.strength > TINT), None)
    if not (hover and bold and evidence.kind == "click") or case.under(move.origin):
        return False
    gentle = all(change.strength <= TINT for change in hover)
    soon = bold.time - evidence.sent < ONE_BURST_SECS
    mine = case.at_pointer or not case.looks.is_plaque
    return gentle and soon and mine and case.looks.columns_over(TINT) > TOUCH


def _is_left_behind(case: Case) -> bool:
    evidence = case.evidence
    if evidence.kind == "drag" and case.place.first < evidence.sent:
        # What a drag does grows with it.
        first = case.place.changes[0]
        at_first = first.slack <= PROMPT_SECS and first.box.grow(2 * RIM).covers(case.box)
        return at_first or case.place.last < (evidence.began + evidence.sent) / 2
    # A fade goes on by small steps. A bold one is new, as when a field's label gives it the focus.
    fading = case.began_before and all(one.strength <= TINT for one in case.place.changes)
    return not case.at_pointer and (fading or case.under(evidence.left))


def _may_be_a_menu(case: Case, move: Move) -> bool:
    lit = case.began_before or any(map(case.under, (move.origin, move.point)))
    return not lit and case.beside(move.point) and not case.looks.is_one_line


def _is_hover_like(case: Case, move: Move) -> bool:
    ends = move.origin, move.point, case.evidence.left or move.origin
    if case.began_before and (case.fades or not case.at_pointer):
        return True
    waited = case.place.first - max(move.time, case.evidence.sent)
    if case.at_pointer and waited > case.evidence.patience and not case.tinted:
        return False  # It had been still for that long under the resting pointer.
    soon = waited < CALM_SECS
    underline = case.box.height <= 2 and case.box.width > RIM
    if underline and any(map(case.box.grow(TOOLTIP[1], UNDERLINE_REACH).holds, ends)):
        return soon
    if case.under(ends[-1]) and not case.at_pointer and case.box.height <= TOOLTIP[1]:
        return soon  # What the pointer has left may go together with its tooltip.
    if any(map(case.under, ends)) and case.restyled:
        return soon and (case.tinted or not case.at_once or case.under(move.origin))
    if soon and case.tinted:
        return True  # A control lights up as a whole, and so may its row or its legend.
    # A tooltip's outline may be lost on a dark ground, or in its shadow. Its timing is not.
    timed = case.late and waited <= case.evidence.patience and case.beside(move.point)
    if timed and case.box.height <= TOOLTIP[1]:
        return True
    if case.at_pointer:
        return soon and case.box.height <= TALLEST_LINE and _may_answer_the_move(case)
    if not case.looks.is_plaque:
        return False
    # Far from the pointer, it may be a browser's status bubble.
    bubble = case.box.height <= TALLEST_LINE and (not case.at_once or case.place.steps > 1)
    return bubble or any(map(case.beside, ends))


def _may_answer_the_move(case: Case) -> bool:
    """A slow application draws its hover after the press, as it undraws the last."""
    evidence, left = case.evidence, case.evidence.left
    if case.began_before or evidence.kind == "drag":
        return False
    undrawn = (p for p in evidence.places if p is not case.place and left and p.box.holds(left))
    with_the_last = any(place.changes[0].steps == 1 for place in undrawn)
    return with_the_last or not case.at_once


def has_gone(case: Case) -> bool:
    """Whether, with the pointer back where it came from, the place looked as it did then."""
    evidence = case.evidence
    assert evidence.arrival
    away = evidence.test[1].before if len(evidence.test) > 1 else evidence.screen
    if not case.at_pointer and not case.restyled:
        return not Appearance(case.after, away, case.box).recoloured
    # The last trace of a fade may be left.
    trace = max(NOISE, min(case.looks.broad_strength, TINT) // RIM)
    earlier = evidence.arrival.before, evidence.before
    return any(not changed_pixels(then, away, case.box, trace) for then in earlier)


def has_returned(case: Case) -> bool:
    """A notice may have gone by itself just as the pointer left. A tooltip comes back."""
    evidence = case.evidence
    if case.restyled or case.late or case.looks.went:
        return True
    return not case.looks_as(evidence.test[1].before, evidence.screen)
