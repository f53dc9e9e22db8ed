"""Effects that arrive after an action was reported as unchanged."""

import math

from trueaim.aim.change import changed_pixels
from trueaim.aim.geometry import Point, Rect, merge
from trueaim.errors import Reason, Refused
from trueaim.loop.call import Call
from trueaim.loop.session import Session
from trueaim.system import uncovered

SAME_SPOT = 8
SAME_CONTROL = 24


def same_spot(first: Point, second: Point) -> bool:
    return math.dist(first, second) <= SAME_SPOT


def unexplained_since(session: Session, time: float) -> list[Rect]:
    """Changes since then that were not motion, nor the host's own output."""
    mirror, now, host = session.mirror, session.clock.now(), session.focus.host_areas()
    boxes = {box for when, box in mirror.unexplained if when > time and uncovered([box], host)}
    return [box for box in boxes if not mirror.motion.ticks(box, now)]


def check(call: Call, *, final: bool = False) -> None:
    """Looks for a late effect of the last action. `final` is the look just before a press."""
    session, last = call.session, call.session.awaited
    # Once the pointer has moved, its hover effects would pass for late ones.
    if last is None or (final and session.arrival):
        return
    with session.in_foreground():
        live = session.mirror.live
        boxes = unexplained_since(session, last.time)
        boxes = [box for box in boxes if changed_pixels(last.screen, live, box)]
    if boxes and (tooltip := session.backend.system.tooltip()):
        boxes = [box for box in boxes if not tooltip.covers(box)]
    if boxes:
        call.result.late_effect = merge(boxes, 24)[:5]
        call.repeats, session.awaited = last.what, None


def refuse_repeat(call: Call, what: Point | str) -> None:
    last = call.repeats
    if last == what or (
        isinstance(last, Point)
        and isinstance(what, Point)
        and math.dist(last, what) <= SAME_CONTROL
    ):
        raise Refused(
            Reason.LATE_EFFECT,
            "It was not done again, as that might act twice. "
            "Check this frame, and repeat the call if you still want it.",
        )


def announce(call: Call) -> None:
    if boxes := call.result.late_effect:
        places = ", ".join(dict.fromkeys(call.where(box.centre) for box in boxes[:3]))
        news = f"Late effect: the screen changed after your last action, at {places}."
        call.result.text = f"{news} {call.result.text}".strip()
