"""X11: windows and focus, through the window manager's EWMH properties where there is one."""

from contextlib import suppress
from typing import Any

from Xlib import X, error

from trueaim.aim.geometry import Rect
from trueaim.display.x11 import Connection
from trueaim.system import System, Window, uncovered

_GONE = (error.BadWindow, error.BadDrawable)
_TO_MANAGER = X.SubstructureRedirectMask | X.SubstructureNotifyMask
_FROM_PAGER = 2


class X11System(System):
    def __init__(self, link: Connection) -> None:
        self._link = link

    def windows(self) -> list[Window]:
        found = []
        with self._link.alive():
            for window in reversed(self._clients()):
                with suppress(*_GONE):
                    found.append(self._describe(window))
        return found

    def focused(self) -> str | None:
        with self._link.alive():
            window = self._link.focused_window()
        return str(window.id) if window else None

    def focus(self, window: str) -> None:
        link, target = self._link, self._link.window(int(window))
        with link.alive():
            if self._managed():
                link.send(link.root, target, "_NET_ACTIVE_WINDOW", _FROM_PAGER, mask=_TO_MANAGER)
            else:
                target.configure(stack_mode=X.Above)
                target.set_input_focus(X.RevertToPointerRoot, X.CurrentTime)
                link.x.sync()

    def exposed(self, window: str) -> list[Rect]:
        """Menus and tooltips cover windows too, so this walks the server's own stack."""
        link = self._link
        with link.alive(), suppress(*_GONE):
            top = link.window(int(window))
            if not _viewable(top):
                return []
            while (parent := top.query_tree().parent) != link.root:
                top = parent
            stack = link.root.query_tree().children
            above = []
            for other in stack[stack.index(top) + 1 :]:
                with suppress(*_GONE):
                    if _viewable(other):
                        above.append(self._area(other))
            return uncovered(self._area(top), above)
        return []

    def _managed(self) -> bool:
        return bool(self._link.read(self._link.root, "_NET_SUPPORTING_WM_CHECK"))

    def _clients(self) -> list[Any]:
        link = self._link
        if self._managed():
            return [link.window(i) for i in link.read(link.root, "_NET_CLIENT_LIST_STACKING")]
        shown = []
        for window in link.root.query_tree().children:
            with suppress(*_GONE):
                if _viewable(window) and not window.get_attributes().override_redirect:
                    shown.append(window)
        return shown

    def _describe(self, window: Any) -> Window:
        read = self._link.read
        title = bytes(read(window, "_NET_WM_NAME") or read(window, "WM_NAME"))
        app = bytes(read(window, "WM_CLASS")).rstrip(b"\0").split(b"\0")[-1]
        return Window(
            id=str(window.id),
            title=title.decode(errors="replace"),
            app=app.decode(errors="replace"),
            pid=self._link.pid(window),
            area=self._area(window),
            minimised=not _viewable(window),
        )

    def _area(self, window: Any) -> Rect:
        size, origin = window.get_geometry(), self._link.root.translate_coords(window, 0, 0)
        return Rect(origin.x, origin.y, size.width, size.height)


def _viewable(window: Any) -> bool:
    attributes = window.get_attributes()
    return bool(attributes.map_state == X.IsViewable and attributes.win_class == X.InputOutput)
