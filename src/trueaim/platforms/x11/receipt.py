"""Waits until the focused application has handled the keys sent so far.

An application translates a key with the keymap as it is when it gets round to it. So a borrowed
key may be changed only after this, or the wrong character arrives.
"""

import itertools
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import psutil
from Xlib import X, error

from trueaim.clock import Clock, Pause
from trueaim.errors import Reason, Refused
from trueaim.platforms.shared.cpu_time import activity
from trueaim.platforms.x11.connection import Connection

PATIENCE_SECS = 3.0
RELAY_SECS = 10.0
BLIND_WAIT_SECS = 0.15
REST_SECS = 0.4
"""How long to wait for an application to rest, which one that plays a video never does."""
_tokens = itertools.count(1)


def await_receipt(link: Connection, pause: Pause = time.sleep) -> None:
    link.x.sync()
    window = link.focused_window()
    if window is None:
        return
    try:
        if link.x.get_atom("_NET_WM_PING") in link.read(window, "WM_PROTOCOLS"):
            _ping(link, window, pause)
        elif pid := link.pid(window):
            _await_idle(link, psutil.Process(pid), pause)
            # Java reads keys on another thread.
            _await_rest(link, [pid], 3 * REST_SECS, pause)
        else:
            pause(BLIND_WAIT_SECS)
    except error.BadWindow:
        return  # The keys closed it.
    except psutil.Error:
        pause(BLIND_WAIT_SECS)


def await_rest(
    link: Connection,
    helpers: Sequence[int] = (),
    pause: Pause = time.sleep,
    patience: float = REST_SECS,
) -> bool:
    """As `await_receipt`, and then until the application and these processes have gone to sleep.

    A ping overtakes what takes a longer way. Chromium hears of a new keymap on a second
    connection, and with an input method each key goes there and back. False if they never slept.
    """
    await_receipt(link, pause)
    with suppress(error.BadWindow):
        if (window := link.focused_window()) and (pid := link.pid(window)):
            return _await_rest(link, [pid, *helpers], patience, pause)
    return True


def await_relay(link: Connection, helpers: Sequence[int], pause: Pause) -> None:
    """As `await_rest`, but for as long as the helpers, an input method, still pass keys on.

    They work only then, and on a busy machine they can be seconds behind.
    """

    def passed_on() -> bool:
        before = activity(helpers)
        return await_rest(link, helpers, pause) or (
            before is not None and before == activity(helpers)
        )

    _until(passed_on, RELAY_SECS)


def await_thaw(link: Connection, button_mask: int) -> None:
    """A window manager freezes the pointer at a press, until it has looked at it. Meanwhile the
    button reads as down, and keys would overtake the click. A new keymap can keep it that busy."""

    def released() -> bool:
        if down := link.root.query_pointer().mask & button_mask:
            time.sleep(0.001)
        return not down

    with suppress(Refused):  # A person may be holding the same button.
        _until(released, PATIENCE_SECS)


def await_manager(link: Connection) -> None:
    """A held button reads as down, frozen or not. But the window manager has to carry out every
    resize, and does so in turn with its other events."""
    hidden = link.root.create_window(0, 0, 1, 1, 0, 0, X.InputOnly)
    hidden.configure(width=2)

    def resized() -> bool:
        time.sleep(0.001)
        return bool(hidden.get_geometry().width > 1)

    with suppress(Refused):
        _until(resized, PATIENCE_SECS)
    hidden.destroy()


def _ping(link: Connection, window: Any, pause: Pause) -> None:
    """Toolkits answer a ping in turn with their other events."""
    token = next(_tokens)
    ping = link.x.get_atom("_NET_WM_PING")

    def answered() -> bool:
        pause(0.0005)
        window.get_attributes()  # Raises if the window has gone.
        messages = (e for e in link.events() if e.type == X.ClientMessage)
        return any(list(message.data[1][:2]) == [ping, token] for message in messages)

    # Qt sends its answer to those who ask for StructureNotify, and the rest as EWMH says.
    link.root.change_attributes(event_mask=X.SubstructureNotifyMask | X.StructureNotifyMask)
    try:
        link.send(window, window, "WM_PROTOCOLS", ping, token, window.id)
        _until(answered, PATIENCE_SECS)
    finally:
        link.root.change_attributes(event_mask=X.NoEventMask)


def _await_idle(link: Connection, process: psutil.Process, pause: Pause) -> None:
    """xterm answers no ping. It is done once it stays asleep while the server has nothing due."""

    def asleep() -> bool:
        switches = process.num_ctx_switches()
        for _ in range(3):
            pause(0.001)
            link.x.sync()
            if process.status() not in (psutil.STATUS_SLEEPING, psutil.STATUS_ZOMBIE):
                return False
        return process.num_ctx_switches() == switches

    _until(asleep, PATIENCE_SECS)


def _await_rest(link: Connection, pids: list[int], patience: float, pause: Pause) -> bool:
    def rested() -> bool:
        before = activity(pids)
        if before is None:
            pause(0.001)
            return False
        # All may be asleep while the server has yet to pass a key from one to another.
        for _ in range(4):
            pause(0.001)
            link.x.sync()
        return activity(pids) == before

    return Clock().wait_for(rested, patience, every=0)


def _until(done: Callable[[], bool], patience: float) -> None:
    if not Clock().wait_for(done, patience, every=0):
        raise Refused(Reason.NOT_RESPONDING, "The focused application is not responding.")
