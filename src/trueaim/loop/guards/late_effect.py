"""Effects that arrive after an action was reported as unchanged."""

from dataclasses import replace
from itertools import pairwise

from trueaim.aim.change import changed_pixels
from trueaim.aim.geometry import Point, Rect, merge
from trueaim.aim.target import Target
from trueaim.errors import Reason, Refused
from trueaim.loop.call import Call
from trueaim.loop.session import AwaitedEffect, Session
from trueaim.system import uncovered
from trueaim.verdict.history import TICK_SECS, Change

SAME_SPOT = 8
HOVER_REACH = 40
ANSWER_SECS = 2.0
"""A control is not pressed again until it has had this long to answer."""


def unexplained_since(session: Session, time: float) -> list[Rect]:
    """Changes since then that were not motion, nor the host's own output."""
    mirror, now, host = session.mirror, session.clock.now(), session.focus.host_areas()
    boxes = {box for when, box in mirror.unexplained if when > time and uncovered([box], host)}
    return [box for box in boxes if not mirror.motion.ticks(box, now)]


def check(call: Call) -> None:
    """Looks for a late effect of the last action, to tell of it once."""
    session, last = call.session, call.session.awaited
    # Once the pointer has moved, its hover effects would pass for late ones.
    if last is None or last.announced or session.arrival:
        return
    with session.in_foreground():
        live = session.mirror.live
        boxes = unexplained_since(session, last.time)
        boxes = [box for box in boxes if changed_pixels(last.screen, live, box)]
    if boxes := _without_tooltip(session, boxes):
        call.result.late_effect = merge(boxes, 24)[:5]
        session.awaited = replace(last, announced=True)


def refuse_repeat(call: Call, what: Point | str) -> None:
    """Refuses the last unchanged action again, if the screen has since changed unread."""
    session, last = call.session, call.session.awaited
    if last is None or not call.action.rests_on_a_frame:
        return
    control = _control(last) if isinstance(what, Point) else None
    if isinstance(what, Point) and isinstance(last.what, Point):
        if not (control or last.what.around(1, 1).grow(SAME_SPOT)).holds(what):
            return
    elif what != last.what:
        return
    left = last.began + ANSWER_SECS - session.clock.now() if control else 0
    if boxes := session.clock.wait_for(lambda: _answers(call, last), left, session.mirror.pause):
        call.result.late_effect = call.result.late_effect or merge(boxes, 24)[:5]
        session.awaited = None
        raise Refused(
            Reason.LATE_EFFECT,
            "It was not done again, as that might act twice. "
            "Check this frame, and repeat the call if you still want it.",
        )


def _control(last: AwaitedEffect) -> Rect | None:
    if last.control or not isinstance(last.what, Point):
        return last.control
    target = Target(last.screen.crop(last.what.around(1600, 300)).grey(), last.what)
    return target.area.grow(2) if target.box or target.label else None


def _answers(call: Call, last: AwaitedEffect) -> list[Rect]:
    """Any change may be the answer, unless that place has kept changing since before the press."""
    session, now = call.session, call.session.clock.now()
    history, host = session.mirror.history, session.focus.host_areas()
    read = session.frame_store.up_to(call.read_through)
    since = max([last.time, *(s.time for s in read if s.frame.kind == "screenshot")])

    def ongoing(box: Rect) -> bool:
        times = [t for t in history.times(box.grow(24, 4), now) if t > last.began - TICK_SECS]
        start = max(last.began - TICK_SECS, history.started)
        gaps = (later - earlier for earlier, later in pairwise([start, *times, now]))
        return len(times) > 1 and max(gaps) <= TICK_SECS + 0.15

    def hovered(change: Change) -> bool:
        """Whether the pointer's coming or going drew it."""
        arrivals = (own for own in session.own_changes.since(since) if own.cause == "hover")
        during = (own.before.area for own in arrivals if 0 <= own.time - change.time < TICK_SECS)
        places = filter(
            None, (session.arrival.origin if session.arrival else None, session.driver.sent_to)
        )
        near = any(change.box.distance(place) < HOVER_REACH for place in places)
        return any(area.covers(change.box) for area in during) and near

    changed = merge({change.box for change in history.since(since) if not hovered(change)}, 0)
    unexplained = [box for box in changed if uncovered([box], host) and not ongoing(box)]
    return _without_tooltip(session, unexplained)


def _without_tooltip(session: Session, boxes: list[Rect]) -> list[Rect]:
    tooltip = session.backend.system.tooltip() if boxes else None
    return [box for box in boxes if not (tooltip and tooltip.covers(box))]


def announce(call: Call) -> None:
    if boxes := call.result.late_effect:
        places = ", ".join(dict.fromkeys(call.where(box.centre) for box in boxes[:3]))
        news = f"Late effect: the screen changed after your last action, at {places}."
        call.result.text = f"{news} {call.result.text}".strip()
