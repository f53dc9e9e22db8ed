"""Rule 2 for a listed control. A table that reuses its rows keeps the control, but not its name."""

from trueaim.aim import stale
from trueaim.aim.geometry import Rect
from trueaim.aim.pixels import Sample
from trueaim.aim.stale.witnesses import Witnesses
from trueaim.aim.target import Target
from trueaim.errors import Reason, Refused
from trueaim.loop.call import Call
from trueaim.system import Window, uncovered

MOST_WINDOWS = 2


def remember(call: Call, window: Window, region: Rect) -> None:
    """Keeps what the window looked like when its controls were listed."""
    session = call.session
    with session.in_foreground():
        session.listings.pop(window.id, None)
        session.listings[window.id] = session.clock.now(), session.grey(region)
    if len(session.listings) > MOST_WINDOWS:
        del session.listings[next(iter(session.listings))]


def check(call: Call, window: Window, was: Rect, now: Rect) -> None:
    """A control that has moved is known by the tree. One in the same place may have a new row."""
    session, history = call.session, call.session.mirror.history
    time, seen = session.listings.get(window.id, (0.0, None))
    if seen is None or was != now or not seen.area.holds(now.centre):
        return
    known = Witnesses(
        own=session.own_changes.since(time),
        movement=lambda area: history.movement(area, time, session.clock.now()),
        spreads=lambda area: history.spreads(area, time, session.clock.now()),
        hidden=uncovered([seen.area], session.backend.system.exposed(window.id) or [seen.area]),
        same_focus=False,
    )
    # The tree has vouched for the control itself, so only its context can refuse it.
    fresh, seen = session.grey(seen.area), Sample(seen.area, seen.pixels.copy())
    seen.crop(now).pixels[:] = fresh.crop(now).pixels
    if stale.why_stale(Target(seen, now.centre), fresh, known) == stale.RENAMED:
        raise Refused(
            Reason.BAD_REF,
            "What is beside or above that control has changed, so nothing was done. List the "
            "controls again.",
        )
