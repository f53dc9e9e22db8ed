"""A process that adds our devices, makes up for their one side effect, and removes them.

Chromium, and so Electron, heeds only the newest master keyboard, and drops the person's keys while
ours exists. It does heed keys that are sent to it, so each of theirs is passed on. That must go on
while the agent's own process is busy or stopped.
"""

import select
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from Xlib import X, error
from Xlib.ext import ge, xinput

from trueaim.detached import start_python
from trueaim.platforms.x11 import programs
from trueaim.platforms.x11.background import devices
from trueaim.platforms.x11.connection import Connection
from trueaim.platforms.x11.input import RESCUE_SECS
from trueaim.platforms.x11.wire import PATIENCE_SECS

START_SECS = 30.0
_KEYS = xinput.KeyPressMask | xinput.KeyReleaseMask


@contextmanager
def kept_devices(display: str, name: str) -> Iterator[None]:
    """They last until its pipe closes, as it does even after SIGKILL."""
    program = f"import sys; from {__name__} import keep; keep(*sys.argv[1:])"
    keeper = start_python(program, display, name, stdout=subprocess.PIPE)
    assert keeper.stdin
    assert keeper.stdout
    try:
        with keeper.stdin, keeper.stdout:
            select.select([keeper.stdout], [], [], START_SECS)
            yield
    finally:
        with suppress(subprocess.TimeoutExpired):
            keeper.wait(PATIENCE_SECS)


def keep(display: str, name: str) -> None:
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, signal.SIG_IGN)
    link = Connection(display, RESCUE_SECS)
    relay = _Relay(link, name)
    browsers = relay.new_browsers()
    devices.add(link, name)
    try:
        relay.listen(browsers)
        link.x.sync()
        print(flush=True)
        while relay.pass_on():
            if sys.stdin in select.select([sys.stdin, link.x], [], [])[0]:
                return
    finally:
        devices.remove(link, name)
        relay.pass_on()


class _Relay:
    def __init__(self, link: Connection, name: str) -> None:
        self._link, self._name = link, name
        self._known: set[int] = set()
        self._keyboards: list[str] = []
        link.x.xinput_query_version()
        link.root.xinput_select_events([(xinput.AllDevices, xinput.HierarchyChangedMask)])
        link.root.change_attributes(event_mask=X.SubstructureNotifyMask | X.PropertyChangeMask)

    def new_browsers(self) -> list[Any]:
        link, found = self._link, []
        listed = link.read(link.root, "_NET_CLIENT_LIST")
        ids = set(listed or (child.id for child in link.root.query_tree().children))
        for window in map(link.window, ids - self._known):
            with suppress(error.BadWindow):
                if devices.takes_sent_keys(window) and "chromium" in programs.toolkits_of(
                    link.pid(window)
                ):
                    found.append(window)
        self._known = ids
        return found

    def listen(self, windows: list[Any]) -> None:
        for window in windows:
            window.xinput_select_events([(devices.PERSONS_KEYBOARD, _KEYS)])

    def pass_on(self) -> bool:
        """False once the devices have gone."""
        link = self._link
        while events := link.events():
            for event in events:
                if event.type in (X.MapNotify, X.PropertyNotify):
                    self.listen(self.new_browsers())
                elif event.type == ge.GenericEventCode and event.evtype == xinput.HierarchyChanged:
                    self._keyboards = devices.agents_keyboards(link)
                # Of several agents' keepers, only the newest passes keys on.
                elif event.type == ge.GenericEventCode and self._keyboards[-1:] == [self._name]:
                    key = event.data
                    state = key.mods.effective_mods | key.groups.effective_group << 13
                    down = event.evtype == xinput.KeyPress
                    devices.send_key(
                        link, key.event, devices.Key(key.detail, down, state), key.time
                    )
            link.x.flush()
        return self._name in self._keyboards
