"""Where keys would go inside a window, which the window list cannot tell.

If a new box has appeared since the last screenshot that was read, keys go only if the tree or a
blinking caret shows that the focus is outside it. Keys that name no frame may go to any field, but
not into a dialog.
"""

from trueaim.aim import boxes
from trueaim.aim.geometry import Point, Rect
from trueaim.aim.pixels import Sample
from trueaim.aim.stale.tooltips import tooltips
from trueaim.errors import Reason, Refused
from trueaim.loop import read_back
from trueaim.loop.call import Call
from trueaim.loop.session import Session
from trueaim.system import uncovered

WAITS = ("wait", "arrival")
BLINK_SECS = 1.3
"""The slowest common caret blinks within this long of a click or a key."""


def check(call: Call) -> None:
    """Refuses keys if a box that may have taken them has come since the last screenshot read."""
    session = call.session
    # Keys that name no frame are for whichever field has the caret, so only a dialog stops them.
    any_field = call.action.named_frame is None
    found = _new_boxes(call, rings=not any_field)
    if not found:
        return
    control = read_back.focused_control(call)
    holder = control.area if control else _await_blink(session, session.clock.now())
    around = [box for box in found if holder and box.grow(4).holds(holder.centre)]
    if holder and any_field:
        around = [box for box in around if not _is_the_field(session, box, holder)]
    if holder is None or around:
        raise Refused(
            Reason.FOCUS_MOVED,
            "Something has opened or taken the focus in this window since your last look, so no "
            "keys were sent. Check this frame.",
        )


def _is_the_field(session: Session, box: Rect, holder: Rect) -> bool:
    if holder.grow(8).covers(box):
        return True
    corner = Point(box.x + 10, box.y + 10)
    return holder.width < 10 and boxes.share_a_field(session.grey(box.grow(4)), corner, holder)


def is_in_field_at(session: Session, point: Point, pressed: float) -> bool:
    """Whether a caret has blinked, since that time, in the field that holds the point."""
    with session.in_foreground():
        caret = _await_blink(session, pressed)
        display = session.display_at(point)
        shown = caret is not None and display.covers(caret)
        return bool(caret and shown and boxes.share_a_field(session.grey(display), point, caret))


def _await_blink(session: Session, since: float) -> Rect | None:
    mirror, clock = session.mirror, session.clock
    left = since + BLINK_SECS - clock.now()
    blinks = clock.wait_for(lambda: mirror.history.since(since, carets=True), left, mirror.pause)
    return blinks[-1].box if blinks else None


def _new_boxes(call: Call, *, rings: bool) -> list[Rect]:
    session, store = call.session, call.session.frame_store
    focus = session.focus.expected
    showing = session.backend.system.exposed(focus) if focus else []
    # A vendor's tool may not have passed on a screenshot that came with a refusal.
    anchor = store.serial_of(call.action.named_frame) if call.view.anchored else 0
    for stored in store.up_to(anchor or call.read_through):
        region = stored.frame.region
        window = Rect.hull(showing or [region]).clip(region)
        if stored.frame.kind in ("screenshot", "window") and window.area:
            break
    else:
        return []
    seen, lost = store.seen(stored, session.grey)
    now, own = session.grey(window), session.own_changes.since(stored.time)
    expected = Sample(window, seen.crop(window).pixels.copy())
    for change in own:
        # Only the pixels that we changed: something else may have come before we did. But a
        # window that we opened and waited for is ours as a whole.
        part = change.after.area.clip(window)
        before, after = change.before.crop(part).pixels, change.after.crop(part).pixels
        ours = (before != after) | (focus not in stored.windows and change.cause in WAITS)
        expected.crop(part).pixels[ours] = after[ours]
    moving = session.mirror.history.moving(window, session.clock.now())
    pointer = session.driver.sent_to
    # A box with more than one phrase may have a button, and take keys.
    tips = tooltips(now, expected, pointer, most_phrases=1) if pointer else []
    for box in (*lost, *moving, *tips, *uncovered([window], showing or [window])):
        expected.crop(box).pixels[:] = now.crop(box).pixels
    # A ring that we brought about may have gone on fading in after we last looked.
    latest = [change.after.area for change in own if change.cause != "scroll"][-8:]
    latest += [Rect(*pointer, 1, 1)] if own and pointer else []
    return [
        box
        for box in boxes.new_boxes(expected, now, bolder=focus == stored.focus)
        if boxes.is_panel(box, expected, now)
        or (rings and focus == stored.focus and not any(map(box.overlaps, latest)))
    ]
