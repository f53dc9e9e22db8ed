"""Starts an installed application."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from subprocess import Popen

import psutil

from trueaim.errors import Reason, Refused, Unsupported
from trueaim.loop import pictures, stillness
from trueaim.loop.call import Call
from trueaim.loop.guards import outsiders
from trueaim.loop.guards.surprise import Surprise
from trueaim.protocol.actions import Launch
from trueaim.reading import matching
from trueaim.system import Application, Window

WINDOW_SECS = 30.0
RAISING_SECS = 2.0
"""A running application that is started again has this long to open a window, or raise one."""
MOST_NAMED = 8


def launch(call: Call, action: Launch) -> None:
    session, system = call.session, call.session.backend.system
    application = _find(call, action.application)
    session.confinement.need_application(application)
    known, name = system.window_ids(), call.quote(application.name)
    with session.in_foreground():
        before = session.mirror.snapshot()
    session.driver.begin()
    child = application.start()
    deadline = call.began + WINDOW_SECS
    while True:
        try:
            window = _await_window(call, application, child, known)
        except Unsupported:
            window = None
            stillness.await_change(call, deadline, call.began)
        stillness.await_arrival(call, call.began, before, deadline - session.clock.now())
        if not window or session.clock.now() >= deadline:
            break
        # A window that has gone again was a splash screen. X11 may have given its id to the next.
        if window := next((one for one in system.windows() if one.id == window.id), None):
            break
    if window:
        outsiders.expect(call, window=window.id)
        assert session.last_input
        session.last_input = replace(session.last_input, ended=session.clock.now())
        call.result.verdict, call.result.facts["window"] = "changed", window.id
        call.say(f"changed: {name} has window {window.id}, {call.quote(window.title)}, in focus.")
        if session.clock.now() >= deadline:
            call.say("It is still busy, and may drop keys.")
            call.surprise = Surprise("the application was still starting")
    else:
        call.result.verdict = "uncertain"
        call.say(f"uncertain: {name} was started, but no window of its is known to have the focus.")
        call.surprise = Surprise("the application's window was not found")
    call.say(outsiders.notice(call, ours=True))
    if action.show != "none":
        pictures.screenshot(
            call, session.display_at(window.area.centre if window else call.last_shown)
        )


def _find(call: Call, name: str) -> Application:
    installed = call.session.backend.system.applications()

    def called(names: Callable[[Application], tuple[str, ...]]) -> list[Application]:
        return [one for one in installed if any(matching.is_named(n, name) for n in names(one))]

    found = (
        called(lambda one: (one.name,))[:1]
        or called(lambda one: one.aliases[:1])
        or called(lambda one: one.aliases)
        or [one for one in installed if matching.contains(one.name, name)]
    )
    if len(found) == 1:
        return found[0]
    names = [one.name for one in found]
    names = names or get_close_matches(name, {one.name for one in installed}, MOST_NAMED // 2, 0.5)
    listed = ", ".join(map(call.quote, names[:MOST_NAMED]))
    if found:
        raise Refused(Reason.AMBIGUOUS, f"Several applications match: {listed}. Name one.")
    hint = f" The likest: {listed}." if names else ""
    raise Refused(
        Reason.NOT_FOUND, f"No installed application has that name. Give no command line.{hint}"
    )


def _await_window(
    call: Call, application: Application, child: Popen[bytes] | None, known: frozenset[str]
) -> Window | None:
    session, system, clock = call.session, call.session.backend.system, call.session.clock
    began, asked = clock.now(), set[str]()

    def focused_window() -> Window | None:
        status = child.poll() if child else None
        listed = system.windows()
        its = [window for window in listed if _is_its(window, application, child)]
        nameless = [w for w in listed if not (w.pid or w.title or w.id in known)]
        if nameless and not its and clock.now() > began + RAISING_SECS:
            raise Unsupported("This desktop does not say whose the new window is.")
        its = [window for window in its if not session.focus.is_host(window.id)]
        new = [window for window in its if window.id not in known]
        if status and not new:
            message = f"The application ended at once, with status {status}. Tell the user."
            raise Refused(Reason.FAILED, message)
        handed_over = (child is None or status == 0) and clock.now() > began + RAISING_SECS
        for window in new or its[:1] * handed_over:
            if system.focused() == window.id:
                return window
            if window.id not in asked and clock.now() > began + RAISING_SECS:
                asked.add(window.id)
                session.driver.begin()
                system.focus(window.id)
        return None

    with session.in_foreground():
        return clock.wait_for(focused_window, call.began + WINDOW_SECS - began, every=0.05)


def _is_its(window: Window, application: Application, child: Popen[bytes] | None) -> bool:
    """Another program may open a window meanwhile, and that one must not get the keys."""
    names = (application.name, *application.aliases)
    if any(matching.is_named(window.app, name) for name in names):
        return True
    with suppress(psutil.Error):
        if window.pid:
            process = psutil.Process(window.pid)
            if child and child.pid in (process.pid, *(parent.pid for parent in process.parents())):
                return True
            program = process.name().removesuffix(".exe")
            return any(matching.is_named(program, name) for name in names)
    return False
