"""From the model's coordinates to a pointer that rests on a target that is still there."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from trueaim.aim.geometry import Point, Rect
from trueaim.aim.stale.witnesses import Cause
from trueaim.errors import Reason, Refused
from trueaim.loop.call import Call
from trueaim.loop.frame_store import StoredFrame
from trueaim.loop.guards import late_effect
from trueaim.loop.guards.stale import StaleCheck
from trueaim.protocol.actions import Aimed, Regional
from trueaim.protocol.messages import Aim
from trueaim.system.tree import Element
from trueaim.verdict.evidence import Move, Work, is_busy
from trueaim.verdict.readiness import BUSY_HOVER_SECS, FRAME_SECS, HOVER_ONSET_SECS, transitions_end
from trueaim.verdict.rhythm import JITTER_SECS, ONE_BURST_SECS, TICK_SECS

MOST_SLOWNESS, HOVER_REACH = 10, 24


@dataclass(frozen=True)
class Spot:
    point: Point
    stored: StoredFrame | None
    """The frame that the model saw it in."""


def locate(call: Call, x: float, y: float, frame_id: str | None) -> Spot:
    stored = call.stored(frame_id)
    frame = stored.frame
    if frame_id is None and not stored.asked_for and stored.serial > call.read_through:
        raise Refused(
            Reason.NO_FRAME,
            "Name the frame that you read these coordinates from. The latest came with a result "
            "that you may not have seen.",
        )
    if not frame.holds(x, y):
        across, down = frame.span
        message = f"({x:g},{y:g}) is outside frame {frame.id}, which is {across}x{down}."
        other = None if call.view.anchored else call.session.frame_store.earlier_fit(stored, x, y)
        if other:
            message += f" It fits the earlier {other.kind} {other.id}: if you meant that, name it."
        raise Refused(Reason.OUTSIDE_FRAME, message)
    point = frame.to_screen(x, y)
    if call.view.anchored:
        # The model aims in the screenshot, but knows what its later zooms and close-ups showed.
        read = call.session.frame_store.up_to(call.read_through)
        shown = (s for s in read if s.time > stored.time and s.frame.kind in ("zoom", "close-up"))
        if latest := next((s for s in shown if s.frame.region.holds(point)), None):
            stored = replace(latest, frame=frame)
    return Spot(point, stored)


def region_of(call: Call, action: Regional) -> Rect:
    """Cut at the edge of the monitor that holds its top left corner."""
    corner = locate(call, action.x, action.y, action.frame).point
    frame = call.stored(action.frame).frame
    asked = frame.area_to_screen(action.x, action.y, action.width, action.height)
    return Rect.hull([asked, Rect(*corner, 1, 1)]).clip(call.session.display_at(corner))


def aim(call: Call, x: float, y: float, frame_id: str | None) -> Spot:
    spot = locate(call, x, y, frame_id)
    assert spot.stored
    call.result.aim = Aim(frame=spot.stored.frame.id, x=x, y=y, screen=spot.point)
    return spot


def spot_of(call: Call, action: Aimed) -> Spot:
    if action.x is not None and action.y is not None:
        return aim(call, action.x, action.y, action.frame)
    session = call.session
    point = session.driver.position()
    if point and action.only_lets_go:
        return Spot(point, None)
    stored = call.stored(action.frame) if action.frame else None
    if point is None or not session.display_at(point).holds(point):
        raise Refused(Reason.POINTER_MOVED, "The pointer is on none of the displays. Give x and y.")
    if session.reported_pointer not in (None, point):
        raise Refused(
            Reason.POINTER_MOVED, "The pointer has moved since your last look. Give x and y."
        )
    if stored is None:
        frames = session.frame_store.up_to(session.frame_store.serial)
        read = (s for s in frames if s.asked_for or s.serial <= call.read_through)
        stored = next((s for s in read if s.frame.region.holds(point)), None)
    return Spot(point, stored if stored and stored.frame.region.holds(point) else None)


def approach(
    call: Call,
    point: Point,
    not_before: float = -math.inf,
    meanwhile: Callable[[], None] | None = None,
) -> None:
    """Moves there, lets hover effects finish, and makes sure that the pointer is there."""
    session = call.session
    driver, mirror, clock = session.driver, session.mirror, session.clock
    with call.timing("approach"):
        origin, began, hover_due = driver.position(), clock.now(), None
        if origin != point:
            slowness = session.backend.system.slowness()  # Before our move adds to it.
            session.left_tooltip = session.note_tooltip()
            session.arrival = Move(origin or point, point, began, mirror.snapshot())
            late_effect.note_move(session, session.arrival)
            mirror.history.note_move(origin or point, point, began)
            if driver.buttons and origin:
                driver.glide([origin, point], clock.sleep)
            else:
                driver.move(point)
            not_before = max(not_before, clock.now() + HOVER_ONSET_SECS)
            hover_due = clock.now() + HOVER_ONSET_SECS * min(slowness, MOST_SLOWNESS)
        driver.sent_to = point
        session.meter = session.backend.system.cpu_meter(point)
        if meanwhile:
            meanwhile()
        settle(call, not_before, hover_due=hover_due)
        if origin != point and session.arrival:
            session.hovered = mirror.snapshot()
            screens = session.arrival.before, session.hovered
            changed = {change.box for change in mirror.history.since(began)}
            cause: Cause = "drag" if driver.buttons else "hover"
            session.own_changes.add(cause, clock.now(), screens, changed)
            session.stray_cursor.follow(session.arrival, session.hovered, changed)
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


def settle(call: Call, not_before: float = -math.inf, *, hover_due: float | None = None) -> None:
    """Waits for transitions to end, so that none is taken for the effect of what comes next.

    After a move, `hover_due` is when its hover should have shown, given how crowded the machine is.
    """
    session, mirror, clock = call.session, call.session.mirror, call.session.clock
    arrival, meter = (session.arrival, session.meter) if hover_due is not None else (None, None)
    not_before = max(not_before, session.late_paint.expected_end())
    limit, work = clock.now() + TICK_SECS + JITTER_SECS, list[Work]()
    # Waiting counts only up to the start of a look, as a capture may take long.
    looked = -math.inf if not_before > call.began else clock.now()
    while True:
        recent = mirror.history.since(looked - 2 * ONE_BURST_SECS) if looked > -math.inf else []
        end = max(not_before, min(limit, transitions_end(recent, arrival, mirror.live)))
        if arrival and meter:
            work.append(Work(clock.now(), meter()))
            # An application that is busy, and has drawn nothing, may be about to show its hover.
            drawn = [c.box for c in recent if c.time > arrival.time and not c.expected]
            if hover_due and not any(box.grow(HOVER_REACH).holds(arrival.point) for box in drawn):
                end = max(end, min(clock.now() + FRAME_SECS, hover_due))
            if not drawn and is_busy(work, work[-1].time - FRAME_SECS, work[-1].time):
                end = max(end, min(clock.now() + FRAME_SECS, arrival.time + BUSY_HOVER_SECS))
        if looked >= end:
            return
        looked = mirror.until(end, learn=True).time


def take_aim(call: Call, spot: Spot, control: Callable[[], Element | None] = lambda: None) -> None:
    """Readies a press on `spot`, or refuses it. The last check is just before the press."""
    session, point = call.session, spot.point
    late_effect.refuse_repeat(call, point)
    checks: list[StaleCheck] = []

    def prepare() -> None:
        if spot.stored and not checks:
            checks.append(StaleCheck(call, spot.stored, point))

    # A cursor that shows in captures will hide the target, and a held button will drag to it.
    cursor = session.backend.capture.cursor_at(point)
    if (cursor and cursor.holds(point)) or session.driver.buttons:
        check_unhovered(call, spot)
    approach(call, point, session.driver.lone_press_at(point), prepare)
    late_effect.check(call)
    late_effect.refuse_repeat(call, point)
    for check in checks:
        check.run(control())


def check_unhovered(call: Call, spot: Spot) -> None:
    if spot.stored:
        StaleCheck(call, spot.stored, spot.point).run()
