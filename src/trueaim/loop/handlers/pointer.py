"""The actions of the pointer."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from trueaim.aim.change import changed_pixels
from trueaim.aim.geometry import Point, Rect, merge
from trueaim.aim.pixels import Screen
from trueaim.errors import BadInput
from trueaim.loop import aiming, control_names, pictures, report
from trueaim.loop.call import Call
from trueaim.loop.guards import caret, outsiders
from trueaim.loop.guards.surprise import Surprise
from trueaim.loop.labels import openings
from trueaim.loop.stillness import SUBMENU_SECS
from trueaim.protocol.actions import Click, Drag, MouseButton, Move
from trueaim.system.tree import Element
from trueaim.verdict import evidence
from trueaim.verdict.judge import UNHURRIED_SECS
from trueaim.verdict.judgement import Judgement

GRIP_SECS = 0.05
"""A pause after taking hold and before letting go, which drag-and-drop needs in order to follow."""


def move(call: Call, action: Move) -> None:
    session, spot = call.session, aiming.spot_of(call, action)
    session.confinement.need_point(spot.point)
    under = control_names.find_control(call, spot.point)
    with session.in_foreground():
        began, before = session.clock.now(), session.mirror.snapshot()
        if session.driver.buttons:
            aiming.check_unhovered(call, spot)  # This is a drag, and may end in a drop there.
        aiming.approach(call, spot.point)
        drawn = partial(_drawn_by_hover, call, began, before)
        lit = any(box.holds(spot.point) for box in drawn())
        if lit and action.show != "none" and not session.driver.buttons:
            _await_submenu(call, drawn)
        hover = drawn()
        if not session.backend.system.tooltip():
            session.rested = session.mirror.snapshot()
    outsiders.expect(call, spot.point)
    news = outsiders.notice(call, ours=True)
    report.illustrate(call, spot.point, merge(hover, 24), action.show)
    call.say("Moved.", _unmeasured(call), news)
    control_names.tell_under(call, under(), "is")


def _drawn_by_hover(call: Call, began: float, before: Screen) -> list[Rect]:
    """What fades where the pointer was is left out, as it is no reason for a screenshot."""
    mirror, arrival = call.session.mirror, call.session.arrival
    boxes = {change.box for change in mirror.history.since(began) if not change.expected}
    left = {b for b in boxes if arrival and b.holds(arrival.origin) and not b.holds(arrival.point)}
    return [box for box in boxes - left if changed_pixels(before, mirror.live, box)]


def _await_submenu(call: Call, drawn: Callable[[], list[Rect]]) -> None:
    session, at_first = call.session, drawn()

    def opened() -> bool:
        return any(not any(old.grow(8).covers(box) for old in at_first) for box in drawn())

    began, before = session.clock.now(), session.mirror.snapshot()
    if session.clock.wait_for(opened, SUBMENU_SECS, session.mirror.pause):
        aiming.settle(call, session.clock.now() + UNHURRIED_SECS)
    changed = {change.box for change in session.mirror.history.since(began)}
    session.hovered = session.mirror.snapshot()
    session.own_changes.add("hover", session.clock.now(), (before, session.hovered), changed)


def click(call: Call, action: Click) -> None:
    session, spot = call.session, aiming.spot_of(call, action)
    _need_free(call, action.button)
    find_control = control_names.find_control(call, spot.point)
    with session.in_foreground():
        _take_aim(call, spot, find_control)
        under = find_control()
        watch = session.watch_effect(spot.point, "click")
        with session.driver.holding(action.modifiers):
            session.driver.click(action.button, action.count)
        session.own_changes.add_press(session.clock.now(), spot.point)
        region = pictures.close_up_region(call, spot.point)
        with control_names.survey(call, spot.point, watch.before, region) as near:
            judgement = report.judge(call, watch.conclude, under)
        if judgement and judgement.verdict == "unchanged":
            judgement = _unless_hover_opened_it(call, action, judgement)
    if judgement:
        kind = ("click", "double-click", "triple-click")[action.count - 1]
        did = " ".join((*action.modifiers, action.button, kind))
        _tell_press(call, judgement, did, spot, action.show)
        control_names.tell_under(call, under, "was")
        if judgement.verdict == "unchanged":
            report.near_misses(call, judgement, spot.point, near(), named=under is not None)
            _after_no_change(call, spot.point, under)


def _unless_hover_opened_it(call: Call, action: Click, judgement: Judgement) -> Judgement:
    """A submenu opens at the pointer's coming, and the press has nothing left to do. A press by
    label is no miss, so there the pixels are witness enough."""
    arrival, by_label = call.session.arrival, action.label is not None
    if arrival and (menu := openings.submenu(call, arrival, judgement.after, by_pixels=by_label)):
        judgement = replace(judgement, verdict="changed", before=arrival.before, effects=[menu])
        return replace(judgement, remark="", reason="The pointer's coming opened a menu.")
    return judgement


def _after_no_change(call: Call, point: Point, under: Element | None) -> None:
    """A click in the field that has the caret changes nothing, and is no surprise."""
    session = call.session
    if session.awaited and under:
        session.awaited = replace(session.awaited, control=under.area)
    if call.surprise:
        return
    if under and "editable" in under.states:
        in_field = "focused" in under.states
        call.surprise = Surprise("your click call was unchanged", lambda: in_field)
    elif not under:
        excuse = partial(
            caret.is_in_field_at, session, point, session.clock.now() - evidence.WAIT_SECS
        )
        call.surprise = Surprise("your click call was unchanged", excuse)


def button(call: Call, action: MouseButton) -> None:
    session, spot = call.session, aiming.spot_of(call, action)
    down = action.state == "down"
    if down:
        _need_free(call, action.button)
    elif action.button not in session.driver.buttons:
        raise BadInput(f"The {action.button} button is not down.")
    with session.in_foreground():
        if down:
            _take_aim(call, spot)
        else:
            session.confinement.need_point(spot.point)
            if spot.point != session.driver.position():
                aiming.check_unhovered(call, spot)
            aiming.approach(call, spot.point)
        watch = session.watch_effect(spot.point)
        session.driver.set_button(action.button, down)
        judgement = report.judge(call, watch.conclude)
    if judgement:
        _tell_press(call, judgement, f"{action.button} button {action.state}", spot, action.show)


def drag(call: Call, action: Drag) -> None:
    session, driver = call.session, call.session.driver
    start = aiming.aim(call, action.start_x, action.start_y, action.frame)
    via = [aiming.locate(call, x, y, action.frame).point for x, y in action.via]
    end = aiming.locate(call, action.end_x, action.end_y, action.frame)
    _need_free(call, action.button)
    with session.in_foreground():
        for point in (*via, end.point):
            session.confinement.need_point(point)
        aiming.check_unhovered(call, end)
        _take_aim(call, start)
        watch = session.watch_effect(end.point, "drag")
        with driver.holding(action.modifiers):
            driver.set_button(action.button, True)
            watch.pause(GRIP_SECS)
            driver.glide([start.point, *via, end.point], watch.pause)
            watch.pause(GRIP_SECS)
            driver.set_button(action.button, False)
        if start.point != end.point:
            began = watch.evidence.began
            watch.evidence.arrival = evidence.Move(start.point, end.point, began, watch.before)
        judgement = report.judge(call, watch.conclude)
    if judgement:
        _tell_press(call, judgement, "drag", end, action.show)
        if session.awaited:
            session.awaited = replace(session.awaited, what=start.point)
            # A drag that does nothing has usually missed at its start, which is out of the picture.
            report.near_misses(
                call, judgement, start.point, named=True, heading="Nearest to its start"
            )


def _take_aim(
    call: Call, spot: aiming.Spot, control: Callable[[], Element | None] = lambda: None
) -> None:
    call.session.confinement.need_point(spot.point)
    aiming.take_aim(call, spot, control)
    outsiders.expect(call, spot.point)
    call.session.confinement.need_point(spot.point)  # Another window may have come meanwhile.


def _tell_press(call: Call, judgement: Judgement, did: str, spot: aiming.Spot, show: str) -> None:
    report.tell(call, judgement, did, spot.point, show)
    call.say(_unmeasured(call))


def _need_free(call: Call, button: str) -> None:
    if button in call.session.driver.buttons:
        raise BadInput(f"The {button} button is already down. Let it up first.")


def _unmeasured(call: Call) -> str:
    unknown = call.result.facts.get("pointer_measured") is False
    return "The pointer's position cannot be read back here." if unknown else ""
