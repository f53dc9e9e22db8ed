"""X11: windows and focus, through the window manager's EWMH properties where there is one."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from subprocess import Popen
from typing import Any

import psutil
from Xlib import X, error

from trueaim.aim.geometry import Point, Rect
from trueaim.errors import Unavailable
from trueaim.platforms.shared import desktop_entries
from trueaim.platforms.shared.cpu_time import meter
from trueaim.platforms.shared.crowding import CrowdedSystem
from trueaim.platforms.x11 import programs
from trueaim.platforms.x11.clipboard import Clipboard
from trueaim.platforms.x11.connection import Connection
from trueaim.platforms.x11.lock import covered_by_locker
from trueaim.platforms.x11.logind import LoginSession
from trueaim.platforms.x11.presence import Presence
from trueaim.platforms.x11.private_desktop import SESSION_VARIABLES
from trueaim.system import Application, Meter, Window, uncovered
from trueaim.system.host import server_number
from trueaim.system.tree import Tree

INDICATOR = "trueaim-indicator"
_GONE = (error.BadWindow, error.BadDrawable)
_TO_MANAGER = X.SubstructureRedirectMask | X.SubstructureNotifyMask
_FROM_PAGER = 2
_PLACE = X.StaticGravity | 0xF << 8 | _FROM_PAGER << 12
"""All four of x, y, width and height are given, and are the window's own, without its frame."""


class X11System(CrowdedSystem):
    def __init__(self, link: Connection, clipboard: Clipboard) -> None:
        self._link, self.x_display = link, link.name
        self._presence, self._login = Presence(link.name), LoginSession(link.name)
        self.touches = self._presence.touches
        self._clipboard = clipboard
        self.spawn: desktop_entries.Spawn = self._spawn
        """Starts a program on this desktop."""
        self._second = Connection(link.name)
        self._second_lock, self._closed = threading.Lock(), False

    def windows(self) -> list[Window]:
        found = []
        with self._link.alive():
            for window in reversed(self._clients()):
                with suppress(*_GONE):
                    found.append(_describe(self._link, window))
        return found

    def layers(self, within: Rect | None = None) -> list[Window]:
        """Each confined capture asks twice, and a description takes a dozen round trips."""
        found, rest = [], [within] if within else []
        with self._any_thread() as link:
            for top in reversed(link.root.query_tree().children):
                if within and not rest:
                    break
                with suppress(*_GONE):
                    if not viewable(top):
                        continue
                    area = link.area(top)
                    if not within or any(map(area.overlaps, rest)):
                        found.append(
                            replace(_describe(link, client_in(link, top) or top), area=area)
                        )
                        rest = uncovered(rest, [area])
        return found

    def at(self, point: Point) -> Window | None:
        with self._any_thread() as link, suppress(*_GONE):
            if top := link.root.translate_coords(link.root, *point).child:
                return _describe(link, client_in(link, top) or top)
        return None

    def window_ids(self) -> frozenset[str]:
        with self._link.alive():
            listed = self._link.read(self._link.root, "_NET_CLIENT_LIST")
            return frozenset(map(str, listed or (window.id for window in self._clients())))

    def window_at(self, point: Point) -> str | None:
        link = self._link
        with link.alive(), suppress(*_GONE):
            if top := link.root.translate_coords(link.root, *point).child:
                return str((client_in(link, top) or top).id)
        return None

    def focused(self) -> str | None:
        with self._link.alive():
            window = self._link.focused_window()
        return str(window.id) if window else None

    def title(self, window: str) -> str:
        with self._link.alive(), suppress(*_GONE):
            return _title(self._link, self._link.window(int(window)))
        return ""

    def last_touch(self) -> float | None:
        self._presence.catch_up()
        return super().last_touch()

    def in_terminal(self) -> bool:
        with self._link.alive():
            return super().in_terminal() or programs.runs_a_terminal(self._link)

    def tooltip(self) -> Rect | None:
        link = self._link
        with link.alive(), suppress(*_GONE):
            top = next(filter(viewable, link.root.query_tree().children[:-9:-1]), None)
            kinds = link.read(top, "_NET_WM_WINDOW_TYPE") if top else []
            if link.x.get_atom("_NET_WM_WINDOW_TYPE_TOOLTIP") in kinds:
                return link.area(top)
        return None

    def cpu_meter(self, point: Point | None) -> Meter | None:
        link = self._link
        with link.alive(), suppress(*_GONE):
            if point and (top := link.root.translate_coords(link.root, *point).child):
                return meter(link.pid(client_in(link, top) or top))
            if not point and (focused := link.focused_window()):
                return meter(link.pid(focused))
        return None

    def focus(self, window: str) -> None:
        link, target = self._link, self._link.window(int(window))
        with link.alive():
            if self._managed():
                self._request(target, "_NET_ACTIVE_WINDOW", _FROM_PAGER)
            else:
                target.configure(stack_mode=X.Above)
                target.set_input_focus(X.RevertToPointerRoot, X.CurrentTime)
                link.x.sync()

    def place(self, window: str, area: Rect) -> None:
        link, target = self._link, self._link.window(int(window))
        with link.alive():
            if self._managed():
                for state in ("FULLSCREEN", "MAXIMIZED_VERT", "MAXIMIZED_HORZ"):
                    atom = link.x.get_atom(f"_NET_WM_STATE_{state}")
                    self._request(target, "_NET_WM_STATE", 0, atom, 0, _FROM_PAGER)
                self._request(target, "_NET_MOVERESIZE_WINDOW", _PLACE, *(n % 2**32 for n in area))
            else:
                target.configure(**area._asdict())
                link.x.sync()

    def exposed(self, window: str) -> list[Rect]:
        """Every action asks, and `layers` would spend round trips on describing each window."""
        link = self._link
        with link.alive(), suppress(*_GONE):
            top = link.window(int(window))
            if not viewable(top):
                return []
            while (parent := top.query_tree().parent) != link.root:
                top = parent
            stack = link.root.query_tree().children
            above = []
            for other in stack[stack.index(top) + 1 :]:
                with suppress(*_GONE):
                    if viewable(other):
                        above.append(link.area(other))
            return uncovered([link.area(top)], above)
        return []

    def applications(self) -> list[Application]:
        return desktop_entries.applications(self.spawn)

    def _spawn(self, command: list[str]) -> Popen[bytes]:
        """The window manager's own session tells how a program reaches this desktop's services."""
        link, theirs = self._link, {}
        with link.alive(), suppress(*_GONE, psutil.Error):
            for own in link.read(link.root, "_NET_SUPPORTING_WM_CHECK"):
                if pid := link.pid(link.window(own)):
                    theirs = psutil.Process(pid).environ()
        env = desktop_entries.without_secrets(os.environ)
        if server_number(env.get("DISPLAY", "")) != server_number(link.name):
            kept = {"XAUTHORITY"} | env.keys() - SESSION_VARIABLES
            env = {name: value for name, value in env.items() if name in kept}
        if server_number(theirs.get("DISPLAY", "")) == server_number(link.name):
            env = {name: theirs[name] for name in theirs.keys() & SESSION_VARIABLES} | env
        return desktop_entries.spawn(command, env | {"DISPLAY": link.name})

    def clipboard(self) -> str:
        return self._clipboard.read()

    def set_clipboard(self, text: str) -> None:
        self._clipboard.write(text)

    def locked(self) -> bool:
        with self._link.alive():
            return covered_by_locker(self._link) or self._login.locked()

    def open_tree(self) -> Tree:
        from trueaim.platforms.shared.atspi import AtspiTree
        from trueaim.platforms.shared.atspi_bus import session_address
        from trueaim.platforms.shared.atspi_windows import Outline, plain_outline

        def address() -> str | None:
            """The display names its own bus. Our session's bus serves only our own display."""
            with self._any_thread() as link:
                named = link.text(link.root, "AT_SPI_BUS")
            return named or (session_address() if link.name == os.environ.get("DISPLAY") else None)

        def outline(window: Window) -> Outline:
            with self._any_thread() as link, suppress(*_GONE):
                own = link.window(int(window.id))
                whole, shadow = link.area(own), link.read(own, "_GTK_FRAME_EXTENTS")
                left, right, top, bottom = [*shadow, 0, 0, 0, 0][:4]
                size = whole.width - left - right, whole.height - top - bottom
                content = Rect(whole.x + left, whole.y + top, *size)
                return Outline(whole, content, _owner(link, own))
            return plain_outline(window)

        return AtspiTree(address, outline)

    def close(self) -> None:
        with self._second_lock:
            self._closed = True
            for part in (self._presence, self._login, self._second):
                part.close()

    @contextmanager
    def _any_thread(self) -> Iterator[Connection]:
        with self._second_lock:
            if self._closed:
                raise Unavailable("This desktop has been closed.")
            with self._second.alive():
                self._second.events()  # Keymap notices would pile up.
                yield self._second

    def _request(self, about: Any, name: str, *data: int) -> None:
        self._link.send(self._link.root, about, name, *data, mask=_TO_MANAGER)

    def _managed(self) -> bool:
        """A manager that has crashed leaves its properties on the root, but its window goes."""
        link, check = self._link, "_NET_SUPPORTING_WM_CHECK"
        with suppress(*_GONE):
            return any(link.read(link.window(own), check) for own in link.read(link.root, check))
        return False

    def _clients(self) -> list[Any]:
        link = self._link
        if self._managed():
            # xfwm4 leaves a new window out of the stacking list until something is raised.
            lists = ("_NET_CLIENT_LIST_STACKING", "_NET_CLIENT_LIST")
            ids = dict.fromkeys(i for name in lists for i in link.read(link.root, name))
            return list(map(link.window, ids))
        shown = []
        for window in link.root.query_tree().children:
            with suppress(*_GONE):
                if viewable(window) and not window.get_attributes().override_redirect:
                    shown.append(window)
        return shown


def client_in(link: Connection, top: Any) -> Any:
    """The application's window in a window manager's frame. A menu has no frame, and gives None."""
    clients = set(link.read(link.root, "_NET_CLIENT_LIST"))
    level = [top]
    while clients and level:
        if found := [window for window in level if window.id in clients]:
            return found[0]
        level = [child for window in level for child in window.query_tree().children]
    return None


def _owner(link: Connection, window: Any) -> Window | None:
    """Of a popup, the topmost ordinary window of its program."""
    if window.get_attributes().override_redirect:
        for top in reversed(link.root.query_tree().children):
            with suppress(*_GONE):
                client = viewable(top) and client_in(link, top)
                if client and link.pid(client) == link.pid(window):
                    return _describe(link, client)
    return None


def _title(link: Connection, window: Any) -> str:
    # xterm gives its title only as compound text, which the window manager turns into UTF-8.
    titles = (link.text(window, n) for n in ("_NET_WM_NAME", "_NET_WM_VISIBLE_NAME", "WM_NAME"))
    return next(filter(None, titles), "")


def _describe(link: Connection, window: Any) -> Window:
    app = link.text(window, "WM_CLASS").rstrip("\0").split("\0")[-1]
    return Window(
        id=str(window.id),
        title=_title(link, window),
        app=app,
        pid=link.pid(window),
        area=link.area(window),
        minimised=not viewable(window),
    )


def viewable(window: Any) -> bool:
    """An indicator, ours or another agent's, is left out of everything."""
    state = window.get_attributes()
    if state.map_state != X.IsViewable or state.win_class != X.InputOutput:
        return False
    return not (state.override_redirect and INDICATOR in (window.get_wm_class() or ()))
