"""Effects that arrive after an action was reported as unchanged. The judge is asked again."""

from dataclasses import replace

from trueaim.aim.geometry import Point, Rect, merge
from trueaim.aim.target import Target
from trueaim.errors import Reason, Refused
from trueaim.loop.call import Call
from trueaim.loop.guards import outsiders
from trueaim.loop.session import AwaitedEffect, Session
from trueaim.system import uncovered
from trueaim.verdict import findings
from trueaim.verdict.evidence import Move
from trueaim.verdict.labels import cases

SAME_SPOT = 8
ANSWER_SECS = 2.0
"""A control is not pressed again until it has had this long to answer."""
TALLEST_DIGIT, CLOCK_LAG_SECS = 32, 1.5
MOST_MOVES = 4
"""Each keeps a screen in memory."""
NEWS = findings.EFFECT, findings.BRIEF
POSSIBLE_ANSWERS = (
    *(*NEWS, findings.MAYBE_CLOCK, findings.MAYBE_HOVER, findings.LIKE_A_TOOLTIP),
    # "Sending", and a second later "Sent", looks like a clock that has just begun.
    findings.WENT_ON,
)


def note_move(session: Session, move: Move) -> None:
    if last := session.awaited:
        session.awaited = replace(last, moves=(*last.moves, move)[-MOST_MOVES:])


def check(call: Call) -> None:
    """Looks for a late effect of the last action, to tell of it once."""
    session, last = call.session, call.session.awaited
    # Once the pointer has moved, any of its hover effects could pass for a late one.
    if last is None or last.announced or session.arrival:
        return
    with session.in_foreground():
        boxes = _found(session, last, last.time, NEWS)
        boxes = [box for box in boxes if not _is_the_desktops_clock(session, box, last.time)]
    if boxes:
        session.awaited = replace(last, announced=True)
        if not outsiders.intruded(session, last.windows):
            call.result.late_effect = merge(boxes, 24)[:5]


def _is_the_desktops_clock(session: Session, box: Rect, since: float) -> bool:
    """It changes too seldom to be learned, but on the minute, in a panel at the screen's edge."""
    at_the_edge = not session.display_at(box.centre).grow(-3 * box.height).overlaps(box)
    times = (c.time for c in session.mirror.history.since(since) if c.box.overlaps(box))
    on_the_minute = all(session.clock.past_the_minute(time) < CLOCK_LAG_SECS for time in times)
    return at_the_edge and on_the_minute and box.width < 5 * box.height < 5 * TALLEST_DIGIT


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
    read = session.frame_store.up_to(call.read_through)
    since = max([last.time, *(s.time for s in read if s.frame.kind == "screenshot")])
    doubts = last.doubts if since == last.time else []
    left = last.evidence.began + ANSWER_SECS - session.clock.now() if control else 0
    if boxes := session.clock.wait_for(
        lambda: doubts or _found(session, last, since, POSSIBLE_ANSWERS), left, session.mirror.pause
    ):
        call.result.late_effect = call.result.late_effect or merge(boxes, 24)[:5]
        session.awaited = None
        raise Refused(
            Reason.LATE_EFFECT,
            "It was not done again, as that might act twice. "
            "Check this frame, and repeat the call if you still want it.",
        )


def announce(call: Call) -> None:
    if boxes := call.result.late_effect:
        places = call.places([box.centre for box in boxes[:3]])
        news = f"Late effect: the screen changed after your last action, at {places}."
        call.result.text = f"{news} {call.result.text}".strip()


def _control(last: AwaitedEffect) -> Rect | None:
    if last.control or not isinstance(last.what, Point):
        return last.control
    target = Target(last.evidence.screen.crop(last.what.around(1600, 300)).grey(), last.what)
    return target.area.grow(2) if target.box or target.label else None


def _found(
    session: Session, last: AwaitedEffect, since: float, wanted: tuple[findings.Finding, ...]
) -> list[Rect]:
    changes = session.mirror.history.everything_since(since)
    if all(change.expected for change in changes):
        return []
    host = session.focus.host_areas()
    # Where captures hold the cursor, our own move is a change.
    cursors = (session.backend.capture.cursor_at(end) for move in last.moves for end in move[:2])
    ours = host + merge(filter(None, cursors), 0)
    changes = [change for change in changes if uncovered([change.box], ours)]
    sequel = last.evidence.sequel(changes, last.moves, session.mirror.live)
    sequel.tooltips += filter(None, [session.backend.system.tooltip()])
    found = cases(sequel, session.clock.now())
    return [case.box for case in found if case.finding in wanted]
