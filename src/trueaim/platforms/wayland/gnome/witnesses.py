"""Asks GNOME Shell and the applications what they show, through their accessibility trees.

The shell's own window list is open only to the portals, and an extension would need a new login.
"""

import time
from collections import deque
from contextlib import suppress
from typing import Any

import psutil
from jeepney import DBusAddress, MatchRule, Message, message_bus

from trueaim.aim.geometry import Rect
from trueaim.errors import Refused, Unavailable
from trueaim.platforms.shared.atspi_bus import PATIENCE_SECS, SHOWING, Node, Registry, bits, nodes
from trueaim.platforms.wayland import connection
from trueaim.platforms.wayland.gnome.scene import Account, Frame, Surface
from trueaim.platforms.wayland.session_bus import accessibility_address, open_bus

SHELL_NAME = "org.gnome.Shell"
_PING = DBusAddress("/", SHELL_NAME, "org.freedesktop.DBus.Peer")
_APP_CHANGED = MatchRule(
    type="signal", interface=f"{SHELL_NAME}.Introspect", member="RunningApplicationsChanged"
)
_ACTIVE, _VISIBLE = 1, 30
HASTE_SECS, BENCH_SECS = 0.25, 2.0
"""An application that takes longer than the first is left alone for the second."""


class Witnesses:
    """For one thread at a time. Raises `Refused` if the shell describes nothing."""

    def __init__(self) -> None:
        # As long as for the compositor, which the shell is: giving up costs the user's consent.
        self._registry = Registry(accessibility_address, connection.PATIENCE_SECS)
        self._bus = open_bus()
        self._frames: dict[Node, list[Frame]] = {}
        self._benched: dict[Node, float] = {}
        self._signals: deque[Message] = deque(maxlen=1)
        try:
            self._bus.call(message_bus, "AddMatch", "s", _APP_CHANGED.serialise())
            self._bus.connection.filter(_APP_CHANGED, queue=self._signals)
            (self.pid,) = self._bus.call(message_bus, "GetConnectionUnixProcessID", "s", SHELL_NAME)
            self._stage, self._group = self._find_windows()
        except Refused:
            self.close()
            raise

    def account(self) -> Account:
        changed = False
        try:
            for _ in range(3):
                surfaces, shell_has_keys = self._surfaces()
                self._bus.call(_PING, "Ping")  # Whatever the shell has announced comes before this.
                if not self._signals:
                    break
                self._signals.clear()
                changed = True
            return Account(surfaces, self._all_frames(), shell_has_keys, changed)
        except Refused as cause:
            raise Unavailable("GNOME Shell is not answering. Try again once it is back.") from cause

    def close(self) -> None:
        self._registry.close()
        self._bus.close()

    def _find_windows(self) -> tuple[Node, Node]:
        """The stage's fullest child holds the whole interface, and its first child the windows."""
        ask = self._registry.ask
        for shell in self._registry.applications(self.pid):
            for stage in nodes(ask(shell.children())[0]):
                groups = map(nodes, ask(*map(Node.children, nodes(ask(stage.children())[0]))))
                if interface := max(groups, key=len, default=None):
                    return stage, interface[0]
        raise Unavailable("GNOME Shell does not describe its windows.")

    def _surfaces(self) -> tuple[list[Surface], bool]:
        states, children = self._registry.ask(self._stage.states(), self._group.children())
        actors = nodes(children)[:0:-1]  # The lowest is the wallpaper.
        rows = self._registry.table(actors, lambda actor: [actor.extents(), actor.states()])
        surfaces = [
            Surface(actor.path.rpartition("/")[2], Rect(*box), _VISIBLE in bits(words))
            for actor, (box, words) in zip(actors, rows, strict=True)
            if box and min(box[2:]) > 1
        ]
        return surfaces, _ACTIVE in bits(states)

    def _all_frames(self) -> list[Frame]:
        """One that is busy keeps the frames that it last had."""
        owners = {app: pid for app, pid in self._registry.owners().items() if pid != self.pid}
        patience = HASTE_SECS if self._frames else PATIENCE_SECS
        self._benched = {app: end for app, end in self._benched.items() if end > time.monotonic()}
        asked = [app for app in owners if app not in self._benched]
        answers = self._registry.ask(*map(Node.children, asked), leave_after=patience)
        tops = {app: nodes(a) for app, a in zip(asked, answers, strict=True) if a is not None}
        questions = [
            question
            for top in sum(tops.values(), list[Node]())
            for question in (top.name(), top.states(), top.extents())
        ]
        facts = iter(self._registry.ask(*questions, leave_after=patience))
        before, self._frames = self._frames, {}
        for app, pid in owners.items():
            rows = {top: (next(facts), next(facts), next(facts)) for top in tops.get(app, ())}
            last = before.get(app, [])
            if app in tops and all(row[1] is not None for row in rows.values()):
                frames = (self._frame(top, pid, last, *row) for top, row in rows.items())
                self._frames[app] = list(filter(None, frames))
            else:
                self._benched.setdefault(app, time.monotonic() + BENCH_SECS)
                self._frames[app] = [frame._replace(active=False) for frame in last]
        return [frame for frames in self._frames.values() for frame in frames]

    def _frame(
        self, top: Node, pid: int, last: list[Frame], title: Any, words: Any, box: Any
    ) -> Frame | None:
        """Menus and tooltips are frames too, but have no name."""
        states = bits(words)
        if not (box and SHOWING in states and title):
            return None
        box = Rect(*box)
        same = next((f for f in last if (f.key, f.size) == (top, box.size)), None)
        app, content = (same.app, same.content) if same else (_program(pid), self._inner(top, box))
        return Frame(top, title, app, pid, box.size, content, _ACTIVE in states)

    def _inner(self, top: Node, box: Rect) -> Rect:
        """GTK 3 counts its shadow as part of the frame, but puts nothing there."""
        (children,) = self._registry.ask(top.children(), leave_after=HASTE_SECS)
        boxes = self._registry.ask(*map(Node.extents, nodes(children)[:8]), leave_after=HASTE_SECS)
        parts = [Rect(*part) for part in boxes if part and box.covers(Rect(*part))]
        inner = Rect.hull([part for part in parts if part.area] or [box])
        ringed = box.grow(-8).covers(inner) and 2 * inner.area > box.area
        return (inner if ringed else box).shift(-box.x, -box.y)


def _program(pid: int) -> str:
    with suppress(psutil.Error):
        return psutil.Process(pid).name()
    return ""
