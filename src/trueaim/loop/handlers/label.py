"""The actions that name their target by its words."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from trueaim.aim.frames import Frame
from trueaim.aim.geometry import Point, Rect
from trueaim.errors import Reason
from trueaim.loop import aiming, report, stillness
from trueaim.loop.call import Call
from trueaim.loop.guards import late_effect, outsiders
from trueaim.loop.guards.surprise import Surprise
from trueaim.loop.handlers import pointer, wheel
from trueaim.loop.labels import choice
from trueaim.loop.labels.sight import Sight, in_phrases
from trueaim.loop.labels.watch import Watch
from trueaim.protocol.actions import Click, Labelled, Move, Scroll, Wait
from trueaim.reading import matching

L = TypeVar("L", bound=Labelled)
SIGHTING = "(taken just now)"
SEEKING_SECS = 30
STRIDE = 0.7
"""The share of the view that one scroll moves, so that every line shows whole at some time."""


def move(call: Call, action: Move) -> None:
    _at_label(call, action, pointer.move)


def click(call: Call, action: Click) -> None:
    _at_label(call, action, pointer.click)


def _at_label(call: Call, action: L, act: Callable[[Call, L], None]) -> None:
    """Acts at a point of a frame that only this call sees, so every guard of a press applies."""
    session, label = call.session, action.label
    assert label
    with call.timing("label"):
        match, sight = choice.choose(call, label, action.near)
        seen = None if action.near else choice.as_it_was_seen(call, match, label)
    outsiders.refuse(call)
    display = session.display_at(match.point)
    frame = Frame(seen.frame.id if seen else SIGHTING, "screenshot", display, *display.size)
    call.sighting = replace(seen, frame=frame) if seen else sight.as_frame(frame)
    aimed = frame.from_screen(match.point)._asdict() | {"frame": frame.id}
    try:
        act(call, action.model_copy(update=aimed))
    finally:
        call.sighting = None
        if (aim := call.result.aim) and (shown := call.frame_showing(aim.screen)):
            aim.frame, (aim.x, aim.y) = shown.id, shown.from_screen(aim.screen)
    by = "tree" if match.control else "pixels"
    call.result.facts["label"] = {"area": list(match.area), "by": by}


def scroll(call: Call, action: Scroll) -> None:
    session, label, result = call.session, action.label, call.result
    assert label
    point = aiming.spot_of(call, action).point
    view = session.display_at(point)
    if window := session.backend.system.window_at(point):
        view = Rect.hull(session.backend.system.exposed(window) or [view]).clip(view)
    step = action.model_copy(update={"show": "none", "amount": 1})
    deadline, moved, ended = session.clock.now() + SEEKING_SECS, Point(0, 0), False
    measured, stuck = True, False
    while not (found := _in_view(Sight(call, [view]), label, thorough=ended)):
        if ended or session.clock.now() > deadline:
            result.text, result.scrolled = "", moved if measured else None
            result.verdict = "changed" if any(moved) or not measured else "unchanged"
            where = "at the end" if ended else f"after {SEEKING_SECS} s"
            choice.refuse(call, Reason.NOT_FOUND, f"{call.quote(label)} is not in view {where}", [])
        outsiders.refuse(call)
        wheel.scroll(call, step)
        outsiders.input_ended(call)
        # A view that is busy may drop one turn of the wheel.
        still = result.verdict == "unchanged"
        ended, stuck = stuck and still, still
        measured &= still or result.scrolled is not None
        if result.scrolled and any(result.scrolled):
            moved = Point(moved.x + result.scrolled.x, moved.y + result.scrolled.y)
            step = step.model_copy(update={"amount": _stride(call, step.amount, result.scrolled)})
    result.verdict = "changed" if any(moved) or not measured else None
    result.text, result.scrolled = "", moved if measured else None
    report.illustrate(call, found.centre, [], "screen" if action.show == "auto" else action.show)
    how_far = f"{abs(moved.x + moved.y)} screen px" if measured else "scrolling"
    distance = f" after {how_far} {action.direction}" * (any(moved) or not measured)
    # An earlier frame does not show it there.
    place = f" at {call.where(found.centre)}" * bool(result.frames or not distance)
    call.say(f"{call.quote(label)} is in view{place}{distance}.")


def _stride(call: Call, notches: int, scrolled: Point) -> int:
    """The notches that will move the view by `STRIDE`, going by the last scroll."""
    areas = call.result.change.areas if call.result.change else []
    view = Rect.hull(areas or [Rect(0, 0, 1, 1)])
    length = view.height if scrolled.y else view.width
    return max(1, min(2 * notches + 2, int(STRIDE * length * notches / abs(sum(scrolled)))))


def _in_view(sight: Sight, label: str, *, thorough: bool) -> Rect | None:
    """By the pixels, as a tree may describe a row that is under a bar, or half out of view."""
    phrases = sight.phrases(label, thorough=thorough)
    found = [match.area for match in in_phrases(phrases, label) if match.sure]
    if not found:
        found = [p.area for p in sight.phrases() if matching.stands_in(p.text, label)]
    return found[0] if found else None


def wait(call: Call, action: Wait) -> None:
    session, label, gone = call.session, action.label, action.until == "gone"
    assert label
    session.policy.need_unlocked()
    clock, last = session.clock, session.last_input
    began = clock.now()
    with session.in_foreground():
        since, before = began, session.mirror.snapshot()
    if last and last.screen and began < last.ended + stillness.PAINTING_SECS:
        since, before = last.ended, last.screen
    if gone:
        stillness.settle(call)
    watch, deadline, waited = Watch(call, label, gone=gone), began + action.longest_secs, False
    at_rest = searched = False
    while not (over := watch.shows(thorough=at_rest) != gone) and clock.now() < deadline:
        # A window's title may change with no pixel.
        drawn = stillness.await_change(call, min(deadline, clock.now() + 0.5), watch.time)
        clock.sleep(0.05)
        # The slow search is made once for each state that the screen comes to rest in.
        searched = (searched or at_rest) and not drawn
        at_rest, waited = not (drawn or searched or gone), True
    over = over or (not gone and watch.shows(thorough=True))
    late_effect.check(call)
    after = f"after {clock.now() - began:.1f} s"
    if not over:
        call.surprise = Surprise("your wait was in vain")
        why = f"{call.quote(label)} {'still shows' if gone else 'has not shown'} {after}"
        alike = [] if gone else choice.alike(Sight(call, session.displays), label)
        choice.refuse(call, Reason.NOT_FOUND, why, alike, "Check this frame")
    # What was waited for is no surprise, and nor is what came with it.
    stillness.await_arrival(call, since, before)
    session.focus.update({window.id for window in watch.windows}.__contains__, only_ours=True)
    outsiders.accept_ours(call)
    call.result.verdict = "changed" if waited else None
    call.say(f"{call.quote(label)} {'is gone' if gone else 'shows'} {after}.")
    if action.show != "none":
        call.say(outsiders.notice(call, ours=True))
        report.illustrate(call, None, [], "screen" if action.show == "auto" else action.show)
