"""The actions of the pointer."""

from contextlib import suppress
from dataclasses import replace

from trueaim.aim import shift
from trueaim.aim.change import changed_pixels
from trueaim.aim.geometry import Point, Rect, merge
from trueaim.errors import Refused
from trueaim.loop import aiming, camera, late, naming, report
from trueaim.loop.actions import Click, Drag, MouseButton, Move, Scroll
from trueaim.loop.call import Call
from trueaim.loop.hover import Arrival, Hover
from trueaim.loop.policy import Interrupted
from trueaim.loop.session import Pressed
from trueaim.loop.trial import QUIET_SECS, UNHURRIED_QUIET_SECS, Proof, Trial

GRIP_SECS = 0.05
"""A pause after taking hold and before letting go, which drag-and-drop needs in order to follow."""
NOTCH_SECS = 0.004
SCROLL_BAR = 32


def move(call: Call, action: Move) -> None:
    session, target = call.session, aiming.aim(call, action.x, action.y, action.frame)
    session.scope.need_point(target.point)
    under = naming.glance(call, target.point)
    with session.attending():
        began, before = session.clock.now(), session.watch.snapshot()
        aiming.approach(call, target.point)
        live = session.watch.live
        hover = [b for b in late.surprises_since(session, began) if changed_pixels(before, live, b)]
    session.unanswered = None
    # What fades where the pointer was is no reason for a screenshot.
    origin = session.arrival.origin if session.arrival else target.point
    hover = [box for box in hover if not box.holds(origin)]
    report.pictures(call, target.point, merge(hover, 24), action.show)
    call.say("Moved.", _unmeasured(call))
    naming.tell_under(call, under(), "is")


def click(call: Call, action: Click) -> None:
    session, target = call.session, aiming.target_of(call, action)
    _need_free(call, action.button)
    glance = naming.glance(call, target.point)
    with session.attending():
        _take_aim(call, target)
        under = glance()
        trial = session.trial(target.point)
        with session.hands.holding(action.modifiers):
            session.hands.click(action.button, action.count)
        region = camera.close_up_region(call, target.point)
        with naming.survey(call, target.point, trial.before, region) as near:
            proof = _prove(call, trial, session.arrival, QUIET_SECS)
    if proof:
        kind = ("click", "double-click", "triple-click")[action.count - 1]
        did = " ".join((*action.modifiers, action.button, kind))
        _tell_press(call, proof, did, target, action.show)
        naming.tell_under(call, under, "was")
        if proof.verdict == "unchanged":
            report.near_misses(call, proof, target.point, near(), named=under is not None)


def button(call: Call, action: MouseButton) -> None:
    session, target = call.session, aiming.target_of(call, action)
    down = action.state == "down"
    if down:
        _need_free(call, action.button)
    elif action.button not in session.hands.buttons:
        raise Refused("bad_input", f"The {action.button} button is not down.")
    with session.attending():
        if down:
            _take_aim(call, target)
        else:
            session.scope.need_point(target.point)
            aiming.approach(call, target.point)
        trial = session.trial(target.point)
        session.hands.set_button(action.button, down)
        proof = _prove(call, trial, None)
    if proof:
        _tell_press(call, proof, f"{action.button} button {action.state}", target, action.show)


def drag(call: Call, action: Drag) -> None:
    session, hands = call.session, call.session.hands
    start = aiming.aim(call, action.start_x, action.start_y, action.frame)
    via = [aiming.locate(call, x, y, action.frame).point for x, y in action.via]
    end = aiming.locate(call, action.end_x, action.end_y, action.frame)
    _need_free(call, action.button)
    with session.attending():
        for point in (*via, end.point):
            session.scope.need_point(point)
        aiming.check_from_afar(call, end)
        _take_aim(call, start)
        trial = session.trial(end.point)
        with hands.holding(action.modifiers):
            hands.set_button(action.button, True)
            trial.pause(GRIP_SECS)
            hands.glide([start.point, *via, end.point], trial.pause)
            trial.pause(GRIP_SECS)
            hands.set_button(action.button, False)
        proof = _prove(
            call, trial, Arrival(start.point, end.point, session.clock.now(), trial.before)
        )
    if proof:
        _tell_press(call, proof, "drag", end, action.show)
        if session.unanswered:
            session.unanswered = replace(session.unanswered, what=start.point)
            # A drag that does nothing has usually missed at its start, which is out of the picture.
            report.near_misses(call, proof, start.point, named=True, heading="Nearest to its start")


def scroll(call: Call, action: Scroll) -> None:
    session, point = call.session, aiming.target_of(call, action).point
    with session.attending():
        session.scope.need_point(point)
        aiming.approach(call, point)
        trial = session.trial(point)
        with session.hands.holding(action.modifiers):
            for _ in range(action.amount):
                session.hands.scroll(action.direction)
                trial.pause(NOTCH_SECS)
        proof = _prove(call, trial, session.arrival)
    if proof is None:
        return
    moved = _scrolled(call, proof, point, action.direction)
    if moved:
        ways = (("right", "left"), ("down", "up"))
        steps = (
            f"{abs(n)} screen px {way[n < 0]}" for n, way in zip(moved, ways, strict=True) if n
        )
        proof = replace(proof, verdict="changed", remark=f"The view moved {' and '.join(steps)}.")
    elif all(
        min(box.size) <= SCROLL_BAR and max(box.size) > 2 * SCROLL_BAR for box in proof.effects
    ):
        # Scroll bars light up at the wheel even when there is nowhere to go.
        moved = Point(0, 0)
        if proof.verdict != "uncertain":
            remark = "The content did not move: it is at its end, or does not scroll here."
            proof = replace(proof, verdict="unchanged", effects=[], remark=remark)
    else:
        proof = replace(proof, remark="The distance is unknown: nothing in view was found again.")
    call.result.scrolled = moved
    report.tell(call, proof, f"scroll {action.direction} {action.amount}", point, action.show)
    session.last_press = session.unanswered = None


def _scrolled(call: Call, proof: Proof, point: Point, direction: str) -> Point | None:
    display = call.session.display_at(point)
    if not (boxes := [box for box in proof.effects if box.overlaps(display)]):
        return None
    area = Rect.hull(boxes).clip(display)
    old, new = proof.before.crop(area).pixels, proof.after.crop(area).pixels
    # Shift turns the wheel sideways, but nothing turns it backwards.
    sign = 1 if direction in ("up", "left") else -1
    if down := shift.vertical_shift(old, new, sign):
        return Point(0, -down)
    right = shift.horizontal_shift(old, new, sign)
    return Point(-right, 0) if right else None


def _take_aim(call: Call, target: aiming.Target) -> None:
    call.session.scope.need_point(target.point)
    aiming.take_aim(call, target)
    call.session.scope.need_point(target.point)  # Another window may have come meanwhile.


def _prove(
    call: Call, trial: Trial, arrival: Arrival | None, quiet: float = UNHURRIED_QUIET_SECS
) -> Proof | None:
    session, hover = call.session, None

    def move(to: Point) -> None:
        # The press has gone out, so an interruption now is for the verdict to tell of.
        with suppress(Interrupted):
            session.hands.move(to)

    # Taking the pointer away to test for hover would drag whatever is held.
    if arrival and arrival.origin != arrival.point and not session.hands.buttons:
        hover = Hover(arrival, trial.before, session.watch, session.clock, move)
    return report.prove(call, lambda: trial.conclude(hover, quiet=quiet))


def _tell_press(call: Call, proof: Proof, did: str, target: aiming.Target, show: str) -> None:
    report.tell(call, proof, did, target.point, show)
    call.say(_unmeasured(call))
    latest = call.session.album.serial
    first = target.entry.serial if target.entry else latest
    call.session.last_press = Pressed(target.point, range(first, latest + 1))


def _need_free(call: Call, button: str) -> None:
    if button in call.session.hands.buttons:
        raise Refused("bad_input", f"The {button} button is already down. Let it up first.")


def _unmeasured(call: Call) -> str:
    unknown = call.result.facts.get("pointer_measured") is False
    return "The pointer's position cannot be read back here." if unknown else ""
