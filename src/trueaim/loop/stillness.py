"""Waits for an application to finish answering our last input."""

from collections.abc import Callable
from functools import partial

from trueaim.aim.geometry import merge
from trueaim.aim.pixels import Screen
from trueaim.loop.call import Call
from trueaim.loop.guards import outsiders

Job = Callable[[], object]
QUIET_SECS = 0.12
LOADING_QUIET_SECS = 0.4
"""A program or page that is still loading drops keys, and pauses between its stages."""
PAINTING_SECS = 1.5
"""What is drawn this long after an input is taken to be its doing."""
BUILDING_SECS = 10.0
"""An application that is building a window works, and draws little meanwhile."""
WORKING_SHARE = 0.2
"""Of a core."""
SUBMENU_SECS = 0.45
"""Toolkits open a submenu up to 0.4 s after the pointer has come to rest on its item."""


def settle(call: Call, *, work: bool = True, meanwhile: Job | None = None) -> bool:
    """Returns at once if that input was long ago. False if the application never came to rest.
    Without `work`, only its drawing is waited for."""
    session, last = call.session, call.session.last_input
    if last is None or session.clock.now() > last.ended + PAINTING_SECS:
        return True
    if last.only_moved:
        session.clock.sleep(max(0.0, last.ended + SUBMENU_SECS - session.clock.now()))
    rested = _await_rest(call, last.ended, work=work, meanwhile=meanwhile)
    accept_windows(call)
    return rested


def accept_windows(call: Call) -> None:
    """A dialog that our input opened or closed explains what was drawn with it. A box that comes
    late inside a window does not, as nothing ties it to our input."""
    session, last = call.session, call.session.last_input
    outsiders.accept_ours(call)
    if last and last.screen and session.focus.windows != last.windows:
        await_arrival(call, last.ended, last.screen)


def await_rest(call: Call) -> None:
    """For something that has only now begun to show."""
    _await_rest(call, call.session.clock.now())


def await_arrival(call: Call, since: float, before: Screen, most: float = BUILDING_SECS) -> None:
    """For something that was asked for, and so explains what has been drawn since `before`."""
    session = call.session
    _await_rest(call, session.clock.now(), quiet=LOADING_QUIET_SECS, most=most)
    with session.in_foreground():
        changed = {change.box for change in session.mirror.history.since(since)}
        session.own_changes.add(
            "arrival", session.clock.now(), (before, session.mirror.live), changed
        )


def await_change(call: Call, deadline: float, since: float) -> bool:
    """Waits for anything to be drawn, other than a caret. False if nothing was."""
    session = call.session
    with session.in_foreground():
        changes = partial(session.mirror.history.since, since)
        left = deadline - session.clock.now()
        return bool(session.clock.wait_for(changes, left, session.mirror.pause))


def _await_rest(
    call: Call,
    since: float,
    *,
    work: bool = True,
    quiet: float = QUIET_SECS,
    most: float = BUILDING_SECS,
    meanwhile: Job | None = None,
) -> bool:
    """What has kept moving from before `since` does not count."""
    session, clock, history = call.session, call.session.clock, call.session.mirror.history
    meter = (work and session.backend.system.cpu_meter(None)) or (lambda: 0.0)
    lately = history.since(since - PAINTING_SECS)
    moving = merge({change.box for change in lately if change.time < since - PAINTING_SECS / 3}, 0)
    deadline, still_since = since + PAINTING_SECS, clock.now()
    with session.in_foreground():
        while (began := clock.now()) < min(deadline, since + most):
            worked = meter()
            if meanwhile:
                meanwhile()
                meanwhile = None
                session.mirror.look(learn=True)
            clock.wait_for(lambda: False, began + QUIET_SECS - clock.now(), session.mirror.pause)
            drawn = {change.box for change in history.since(began)}
            working = meter() - worked > WORKING_SHARE * (clock.now() - began)
            if working or not all(any(a.grow(8).covers(b) for a in moving) for b in drawn):
                still_since = clock.now()
            elif clock.now() > still_since + quiet - QUIET_SECS / 2:
                return True
            if working and not drawn:
                deadline = max(deadline, clock.now() + PAINTING_SECS)
    return False
