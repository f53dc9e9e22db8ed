"""From the model's coordinates to a pointer that rests on a target that is still there."""

import math
from dataclasses import dataclass

from trueaim.aim import stale
from trueaim.aim.change import changed_pixels
from trueaim.aim.geometry import Point, Rect
from trueaim.aim.pixels import Sample, Screen
from trueaim.errors import Reason, Refused
from trueaim.loop.call import Call
from trueaim.loop.frame_store import StoredFrame
from trueaim.loop.guards import late_effect
from trueaim.loop.judging.hover import Arrival
from trueaim.loop.judging.workload import Workload
from trueaim.protocol.actions import Aimed
from trueaim.protocol.messages import Aim
from trueaim.verdict.motion import LEARNING_SECS

HOVER_ONSET_SECS = 0.04
"""An application takes up to two frames to start showing a hover effect."""
BUSY_HOVER_SECS = 0.25
HOVER_REACH = 300
FAINT_LEVELS = 4


@dataclass(frozen=True)
class Target:
    point: Point
    stored: StoredFrame | None
    """The frame that the model saw it in."""


def locate(call: Call, x: float, y: float, frame_id: str | None) -> Target:
    stored = call.stored(frame_id)
    frame = stored.frame
    if not frame.holds(x, y):
        across, down = frame.span
        message = f"({x:g},{y:g}) is outside frame {frame.id}, which is {across}x{down}."
        other = None if call.view.anchored else call.session.frame_store.earlier_fit(stored, x, y)
        if other:
            message += f" It fits the earlier {other.kind} {other.id}: if you meant that, name it."
        raise Refused(Reason.OUTSIDE_FRAME, message)
    return Target(frame.to_screen(x, y), stored)


def aim(call: Call, x: float, y: float, frame_id: str | None) -> Target:
    target = locate(call, x, y, frame_id)
    assert target.stored
    call.result.aim = Aim(frame=target.stored.frame.id, x=x, y=y, screen=target.point)
    return target


def target_of(call: Call, action: Aimed) -> Target:
    if action.x is not None and action.y is not None:
        return aim(call, action.x, action.y, action.frame)
    session = call.session
    stored = call.stored(action.frame) if action.frame or call.current else None
    point = session.driver.position()
    if point is None or not session.display_at(point).holds(point):
        raise Refused(Reason.POINTER_MOVED, "The pointer is on none of the displays. Give x and y.")
    if session.reported_pointer not in (None, point):
        raise Refused(
            Reason.POINTER_MOVED, "The pointer has moved since your last look. Give x and y."
        )
    return Target(point, stored if stored and stored.frame.region.holds(point) else None)


def approach(call: Call, point: Point, not_before: float = -math.inf) -> None:
    """Moves there, lets hover effects finish, and makes sure that the pointer is there."""
    session = call.session
    driver, mirror, clock = session.driver, session.mirror, session.clock
    with call.timing("approach"):
        origin, began = driver.position(), clock.now()
        if origin != point:
            mirror.motion.restart([point, origin or point], began)
            session.tooltips.remember_screen()
            session.arrival = Arrival(origin or point, point, began, mirror.snapshot())
            if driver.buttons and origin:
                driver.glide([origin, point], clock.sleep)
            else:
                driver.move(point)
            not_before = max(not_before, clock.now() + HOVER_ONSET_SECS)
        driver.sent_to = point
        session.meter = session.backend.system.cpu_meter(point)
        settle(call, [point, origin or point], began, not_before)
        if origin != point:
            session.hovered = mirror.snapshot()
        measured = driver.device.position()
    if call.result.aim:
        call.result.aim.measured = measured
    if measured is None:
        call.result.facts["pointer_measured"] = False
    elif measured != point:
        raise Refused(
            Reason.POINTER_MOVED,
            f"The pointer ended {round(math.dist(measured, point))} px from the aim, so nothing "
            "was pressed. Something else is moving or confining it.",
        )


def settle(call: Call, pointers: list[Point], began: float, not_before: float) -> None:
    """Waits for transitions to end, so that none is taken for the effect of what comes next."""
    mirror, clock = call.session.mirror, call.session.clock
    limit = clock.now() + LEARNING_SECS + 0.1
    not_before = max(not_before, call.session.late_paint.expected_end())
    at_first = call.session.arrival.before if call.session.arrival else mirror.live
    workload = Workload(call.session.meter if pointers else None, clock)
    drawn = False
    while True:
        end = max(not_before, min(limit, mirror.motion.transitions_end(clock.now(), pointers)))
        if clock.now() >= end:
            # An application that is busy, and has drawn nothing, may be about to show its hover.
            if drawn or clock.now() > began + BUSY_HOVER_SECS or not workload.above(0.7):
                break
            end = not_before = clock.now() + HOVER_ONSET_SECS / 2
        seen = mirror.until(end, learn=True)
        drawn |= bool(seen.moving or seen.unexplained)
        for box in seen.unexplained if pointers else ():
            # This may be the first step of a fade: see whether a second follows.
            near = any(map(box.grow(24).holds, pointers))
            faint = near and not changed_pixels(at_first, mirror.live, box, noise=FAINT_LEVELS)
            not_before = max(not_before, min(limit, seen.time + (0.09 if faint else 0.02)))
    if clock.now() < limit:
        mirror.motion.forget_transitions(began, clock.now(), pointers)


def take_aim(call: Call, target: Target) -> None:
    """Readies a press on `target`, or refuses it. The last check is just before the press."""
    late_effect.refuse_repeat(call, target.point)
    check_from_afar(call, target)
    approach(call, target.point, call.session.driver.lone_press_at(target.point))
    late_effect.check(call, final=True)
    late_effect.refuse_repeat(call, target.point)
    _check(call, target)


def check_from_afar(call: Call, target: Target) -> None:
    """Refuses early, unless a hover effect, then or now, may be all that differs."""
    then = target.stored.pointer if target.stored else None
    pointers = filter(None, (then, call.session.driver.position()))
    # Where the cursor shows in captures, this is the last clear view of the target.
    last_view = call.session.backend.capture.cursor_at(target.point)
    if last_view or all(math.dist(p, target.point) > HOVER_REACH for p in pointers):
        _check(call, target)


def _check(call: Call, target: Target) -> None:
    session, point, stored = call.session, target.point, target.stored
    if stored is None:
        return
    last = session.last_press
    if last and late_effect.same_spot(last.point, point) and stored.serial in last.frames:
        return
    area = Rect(*point, 1, 1).grow(*stale.SURROUNDINGS).clip(session.display_at(point))
    live = session.mirror.live
    moving = session.mirror.motion.moving(area, session.clock.now()) + session.focus.host_areas()
    if (here := session.driver.position()) != stored.pointer:
        cursors = map(session.backend.capture.cursor_at, filter(None, (stored.pointer, here)))
        moving += filter(None, cursors)

    def grey(screen: Screen) -> Sample:
        return screen.crop(area).grey()

    reason = stale.why_gone(stored.seen, grey(live), point, moving)
    arrival, hovered = session.arrival, session.hovered
    if reason and arrival and hovered and math.dist(arrival.point, point) < HOVER_REACH:
        # It may be our own hover: was all well before the pointer came, and has been since?
        since = changed_pixels(hovered, live, area) and stale.why_gone(
            grey(hovered), grey(live), point, moving
        )
        reason = (
            since
            or stale.why_gone(stored.seen, grey(arrival.before), point, moving)
            or stale.why_gone(stored.seen, grey(live), point, moving, hovered=True)
        )
    if reason:
        session.stale_at = session.clock.now()
        raise Refused(
            Reason.STALE,
            f"The target is not as frame {stored.frame.id} showed it: {reason}. "
            "Nothing was pressed. Aim again from this fresh frame.",
        )
