"""Turns a judgement into the words and images that the model gets."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from trueaim.aim import controls
from trueaim.aim.change import changed_pixels
from trueaim.aim.geometry import Point, Rect, direction, merge
from trueaim.aim.pixels import Sample
from trueaim.aim.stale.witnesses import Cause
from trueaim.errors import Unavailable
from trueaim.loop import control_names, events, pictures
from trueaim.loop.call import Call
from trueaim.loop.guards import outsiders
from trueaim.loop.session import AwaitedEffect
from trueaim.loop.watch import Witness
from trueaim.protocol.messages import Change, Nearby
from trueaim.system.tree import Element
from trueaim.verdict.appearance import Appearance
from trueaim.verdict.judgement import Judgement

WELL_OUTSIDE = 40
NEAR_MISS = 60
MOST_NAMED = 3
TARGET = 120, 60
"""Larger than a field is high, so that a placeholder's going is not taken for the field's."""
CAUSES: dict[str, Cause] = {"type": "typing", "drag": "drag", "button": "drag", "scroll": "scroll"}


def judge(
    call: Call, conclude: Callable[[Witness], Judgement], control: Element | None = None
) -> Judgement | None:
    """The input has gone out, so failing to see its effect is a verdict and not a refusal."""
    try:
        with call.timing("proof"):
            call.judgement = judgement = conclude(partial(events.testify, call, control))
        if judgement.verdict == "changed" and call.session.policy.disturbed():
            remark = "It was sent, but a person then used the mouse or keyboard."
            call.judgement = replace(judgement, verdict="uncertain", remark=remark, reason=remark)
    except Unavailable:
        call.result.verdict = "uncertain"
        call.say("uncertain: the input was sent, but then the screen could not be read.")
        call.say("Take a screenshot before you repeat it.")
    return call.judgement


def tell(call: Call, judgement: Judgement, did: str, what: Point | str, show: str) -> None:
    """`what` is the point acted on, or the keys pressed."""
    evidence, call.judgement = judgement.evidence, judgement
    assert evidence
    session, result = call.session, call.result
    point = what if isinstance(what, Point) else None
    areas = merge(judgement.effects, 24)
    screens = judgement.before, judgement.after
    shift = result.scrolled and Point(-result.scrolled.x, -result.scrolled.y)
    cause = CAUSES.get(call.action.name, "press")
    if shift and any(shift):
        session.own_changes.add(cause, session.clock.now(), screens, [Rect.hull(areas)], shift)
    else:
        # Text typed where text has lately been changing may have been taken for motion.
        changed = judgement.effects + (judgement.ignored if cause == "typing" else [])
        session.own_changes.add(cause, session.clock.now(), screens, changed)
    happened = evidence.events or [events.menu_opened(call, evidence, areas)]
    news = outsiders.notice(call, ours=True)
    show = "screen" if news and show == "auto" else show
    if point and show in ("auto", "close-up") and _has_gone(call, judgement, point):
        pictures.close_up(call, point, (evidence.began, judgement.before))
        happened = [*happened, "What was pressed has gone."]
        alone = len(areas) == 1 and not _beyond_close_up(call, point, areas)
        show = "none" if alone or show == "close-up" else "screen"
    illustrate(call, point, areas, show)
    result.verdict = judgement.verdict
    result.change = _measure(call, judgement, point, areas)
    if any(happened):
        result.facts["events"] = list(filter(None, happened))
    call.say(f"{judgement.verdict}: {did}.", *happened, judgement.remark)
    if judgement.effects and not (any(happened) or result.scrolled):
        call.say(_extent(call, judgement.effects, point))
    if judgement.ignored and judgement.verdict != "changed":
        call.say(f"Ignored motion at {_places(call, judgement.ignored, point)}.")
    call.say(news)
    session.arrival = session.hovered = session.left_tooltip = session.awaited = None
    if not evidence.tooltips:
        session.rested = judgement.after
    if judgement.verdict == "unchanged":
        doubts = [one.area for one in judgement.sightings if one.label == "unknown"]
        windows = session.focus.windows
        session.awaited = AwaitedEffect(what, judgement.time, evidence, windows, doubts)


def illustrate(call: Call, point: Point | None, areas: list[Rect], show: str) -> None:
    """One picture: a close-up of the point or of a small change, or the screen if more changed."""
    session = call.session
    centre = point or (Rect.hull(areas).centre if areas else None)
    outside = _beyond_close_up(call, centre, areas) if centre else []
    if show == "auto":
        show = "screen" if outside or centre is None else "close-up"
    if show == "screen":
        shown = call.last_shown
        subject = outside[0].centre if outside else point or shown
        # Where coordinates stay with the screenshot, it must not jump to another monitor unasked.
        pictures.screenshot(call, session.display_at(shown if call.view.anchored else subject))
    elif show == "close-up":
        pictures.close_up(call, centre or session.driver.position() or session.displays[0].centre)


def _beyond_close_up(call: Call, centre: Point, areas: list[Rect]) -> list[Rect]:
    framed = pictures.close_up_region(call, centre)
    # A popup that fills the close-up, or has just left it, hides what came of the action.
    return [a for a in areas if not framed.grow(WELL_OUTSIDE).covers(a) or a.area > framed.area]


def _has_gone(call: Call, judgement: Judgement, point: Point) -> bool:
    pressed = call.action.name == "click" and any(box.holds(point) for box in judgement.effects)
    return pressed and Appearance(judgement.before, judgement.after, point.around(*TARGET)).erased


def near_misses(
    call: Call,
    judgement: Judgement,
    point: Point,
    described: Sequence[Element] = (),
    *,
    named: bool = False,
    heading: str = "Nearest",
) -> None:
    """Names what a missed click may have been meant for. The click is never moved.

    `described` are the controls that the application tells of. `named` says that the one under the
    pointer has been named already.
    """
    within = pictures.close_up_region(call, point)
    around = judgement.after.crop(
        point.around(*controls.SEARCH).clip(call.session.display_at(point))
    )
    cursor, evidence = call.session.backend.capture.cursor_at(point), judgement.evidence
    if cursor and evidence and evidence.arrival:  # It would be taken for a control.
        around, cursor = Sample(around.area, around.pixels.copy()), cursor.clip(around.area)
        around.crop(cursor).pixels[:] = evidence.arrival.before.crop(cursor).pixels
    close = [e for e in described if 0 < e.area.distance(point) <= NEAR_MISS]
    close = sorted(close, key=lambda element: element.area.distance(point))[:MOST_NAMED]
    found = [
        controls.Control(element.area, control_names.describe(call, element)) for element in close
    ]
    found = found or controls.nearest(around, point, within)
    found = [control for control in found if control.box.distance(point) <= NEAR_MISS]
    if not named and found and found[0].label != "text" and found[0].box.holds(point):
        call.say(f"The pointer is on a {found[0].label}: it may be disabled, already set or slow.")
    phrases = []
    for control in [control for control in found if not control.box.holds(point)][:MOST_NAMED]:
        box, middle = control.box, control.box.clip(within).centre
        frame = call.frame_showing(middle)
        if frame is None:
            continue
        x, y = frame.from_screen(middle)
        away, way = round(box.distance(point)), direction(point, box.nearest(point))
        call.result.nearby.append(
            Nearby(label=control.label, area=box, distance=away, direction=way, x=x, y=y)
        )
        size = f"{box.width}x{box.height}"
        phrases.append(f"{size} {control.label} {away} px {way}, at {call.where(middle)}")
    if phrases:
        call.say(f"{heading}: {'; '.join(phrases)}.")
    if not named and not any(control.label != "text" for control in found):
        nothing = "No other control" if phrases else "Nothing like a control"
        call.say(f"{nothing} is nearby. Take a screenshot and look at the whole screen again.")


def _measure(call: Call, judgement: Judgement, point: Point | None, areas: list[Rect]) -> Change:
    def share(of: Rect) -> float:
        inside = (area.clip(of) for area in areas)
        count = sum(changed_pixels(judgement.before, judgement.after, box) for box in inside)
        return min(1.0, count / of.area)

    displays = {call.session.display_at(area.centre) for area in areas}
    return Change(
        near_share=share(pictures.close_up_region(call, point)) if point else 0.0,
        display_share=max(map(share, displays), default=0.0),
        areas=areas[:20],
        ignored=judgement.ignored[:20],
    )


def _extent(call: Call, boxes: list[Rect], point: Point | None) -> str:
    largest = merge(boxes, 24)[0]
    if 2 * largest.area > call.session.display_at(largest.centre).area:
        return "Most of the screen changed."
    return f"It changed at {_places(call, boxes, point)}."


def _places(call: Call, boxes: list[Rect], point: Point | None) -> str:
    areas = merge(boxes, 24)
    here = [a for a in areas if point and a.grow(8).holds(point) and max(a.size) < 400]
    others = [area for area in areas if area not in here]
    # The middle of several changes may lie between them.
    spots = [max(filter(a.covers, boxes), key=lambda box: box.area).centre for a in others[:2]]
    words = ["the pointer"] * bool(here) + ([call.places(spots)] if spots else [])
    return " and ".join(words + ["elsewhere"] * (len(others) > 2))
