"""Surprises that come from outside: another agent's input, a window, or a change of focus.

Our input explains a window of the same application that comes before the verdict, or during a
`wait` that follows at once. A shortcut with Alt or Meta explains any window.
"""

from dataclasses import replace
from functools import partial

from trueaim.aim.geometry import Point
from trueaim.errors import Reason, Refused
from trueaim.loop.call import Call
from trueaim.loop.guards.focus import TOOK_FOCUS
from trueaim.loop.guards.surprise import Surprise
from trueaim.loop.session import LastInput, Session
from trueaim.protocol.messages import READING_SECS

ANOTHER_AGENT = "another agent has used this desktop"


def refuse(call: Call) -> None:
    """Before input, which was written without knowing of any such change."""
    surprise = _news(call, ours=False)
    if surprise and not surprise.is_undone_by(call.action):
        call.surprise, what = surprise, surprise.what
        if call.action.rests_on_a_frame:
            raise Refused(
                Reason.FOCUS_MOVED if what == TOOK_FOCUS else Reason.SKIPPED,
                f"Not done: {what} since your last look. Check this frame.",
            )
        call.say(f"{what.capitalize()}.")


def notice(call: Call, *, ours: bool = False) -> str:
    """Before a picture: a sentence on any such change. With `ours`, our input may explain it."""
    if surprise := _news(call, ours=ours):
        call.surprise = Surprise(surprise.what) if call.surprise else surprise
    return f"{surprise.what.capitalize()}." if surprise else ""


def expect(
    call: Call, point: Point | None = None, *, window: str | None = None, any_window: bool = False
) -> None:
    """Input is about to go to the window at `point`, to `window`, or else to the focused one."""
    session = call.session
    window = session.backend.system.window_at(point) if point else window or session.focus.expected
    # What is no application's window, such as the desktop's own menu, can start anything.
    any_window |= point is not None and window not in session.focus.windows
    session.last_input = LastInput(window, any_window, session.focus.windows)


def input_ended(call: Call) -> None:
    session, judgement = call.session, call.judgement
    if session.last_input and judgement:
        accept_ours(call)  # The picture may show a window that opened or closed just before it.
        session.last_input = replace(
            session.last_input, ended=session.clock.now(), screen=judgement.after
        )
    elif session.last_input and call.action.name == "move" and session.last_input.screen is None:
        with session.in_foreground():
            now, screen = session.clock.now(), session.mirror.snapshot()
        session.last_input = replace(session.last_input, ended=now, screen=screen, only_moved=True)


def accept_ours(call: Call) -> None:
    """Takes note of what the last input explains, and leaves the rest for the next call to find."""
    call.session.focus.update(partial(caused, call.session), only_ours=True)


def intruded(session: Session, known: frozenset[str]) -> bool:
    """Whether a window has opened, besides those `known`, that the last input does not explain."""
    opened = session.backend.system.window_ids() - known
    return not all(caused(session, window) for window in opened)


def _news(call: Call, *, ours: bool) -> Surprise | None:
    session = call.session
    had, known = session.focus.latest, session.focus.windows
    what = session.focus.update(lambda window: ours and caused(session, window))
    others = session.turnstile is not None and session.turnstile.others_acted()
    if others:
        with session.in_foreground():
            session.mirror.history.forget(session.clock.now())
    if others and len(session.frame_store):
        return Surprise(ANOTHER_AGENT)
    if not what:
        return None
    last, windows = session.last_input, session.focus.windows
    ours |= last is not None and session.clock.now() - last.ended < READING_SECS
    closed = had is not None and had not in windows and windows <= known
    return Surprise(what, only_focus=ours and closed and caused(session, had))


def caused(session: Session, window: str | None) -> bool:
    if not (last := session.last_input):
        return False
    return last.any_window or window is None or session.focus.related(window, last.window)
