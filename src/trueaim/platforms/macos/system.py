"""macOS: windows from the window server's list; focus and placing through Accessibility."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import psutil

from trueaim.aim.geometry import Point, Rect
from trueaim.errors import Reason, Refused, Unsupported
from trueaim.platforms.macos import bundles
from trueaim.platforms.macos.frameworks import Mac
from trueaim.platforms.macos.permissions import ACCESSIBILITY, not_granted
from trueaim.system import Application, System, Window
from trueaim.system.presence import Touches

PATIENCE_SECS = 0.25
"""For an application's answer. macOS would wait six seconds for one that is frozen."""
_APPLICATION_LAYER = 0
_SHEETS = {"screencaptureui": True, "NotificationCenter": False}
"""Whether these programs' sheets are clear. One takes presses all the same, and the other lets them
through beside its banners."""


class _Listed(NamedTuple):
    window: Window
    points: Rect
    layer: int


class MacSystem(System):
    def __init__(self, mac: Mac, touches: Touches[Any]) -> None:
        self._mac, self._access, self.touches = mac, mac.access, touches
        self._everything = mac.access.AXUIElementCreateSystemWide()
        self._hurry = threading.RLock()

    def windows(self) -> list[Window]:
        return [one.window for one in self._listed() if one.layer == _APPLICATION_LAYER]

    def applications(self) -> list[Application]:
        return bundles.applications()

    def layers(self, within: Rect | None = None) -> list[Window]:
        return [one.window for one in self._listed() if not self._is_clear(one)]

    def at(self, point: Point) -> Window | None:
        """The list does not say which windows let clicks through. The hit test knows."""
        under = [window for window in self.layers() if window.area.holds(point)]
        pid = self._hit(self._mac.screens.to_location(point))
        return next((window for window in under if pid in (None, window.pid)), None)

    def focused(self) -> str | None:
        """NSWorkspace is not asked: without a run loop it names the same application for ever."""
        listed = self._listed()
        front = (one.window.pid for one in listed if one.layer == _APPLICATION_LAYER)
        pid = self._pid(self._read(self._everything, "AXFocusedApplication")) or next(front, None)
        if pid is None:
            return None
        own = [one for one in listed if one.window.pid == pid]
        # The topmost may be a list of suggestions, which comes and goes as we type.
        frame = self._frame(self._read(self._application(pid), "AXFocusedWindow"))
        own.sort(key=lambda one: (one.points != frame, one.layer != _APPLICATION_LAYER))
        return own[0].window.id if own else f"process {pid}"

    def focused_app(self) -> str:
        focused = self.focused()
        return next((one.window.app for one in self._listed() if one.window.id == focused), "")

    def focus(self, window: str) -> None:
        application, element = self._find(window)
        self._ask(self._access.AXUIElementSetAttributeValue, element, "AXMain", True)
        self._ask(self._access.AXUIElementPerformAction, element, "AXRaise")
        self._ask(self._access.AXUIElementSetAttributeValue, application, "AXFrontmost", True)

    def place(self, window: str, area: Rect) -> None:
        access, (_, element) = self._access, self._find(window)
        points = self._mac.screens.of_pixel(area.centre).to_points(area)
        size = "AXSize", access.AXValueCreate(access.kAXValueCGSizeType, points.size)
        corner = "AXPosition", access.AXValueCreate(access.kAXValueCGPointType, points[:2])
        # A size is cut to the monitor that the window is on, so it is set again after the move.
        for attribute, value in (size, corner, size):
            self._ask(access.AXUIElementSetAttributeValue, element, attribute, value)

    def clipboard(self) -> str:
        appkit = self._mac.appkit
        board = appkit.NSPasteboard.generalPasteboard()
        return str(board.stringForType_(appkit.NSPasteboardTypeString) or "")

    def set_clipboard(self, text: str) -> None:
        appkit = self._mac.appkit
        board = appkit.NSPasteboard.generalPasteboard()
        board.clearContents()
        if not board.setString_forType_(text, appkit.NSPasteboardTypeString):
            raise Refused(Reason.NOT_RESPONDING, "Another program took the clipboard. Try again.")

    def locked(self) -> bool:
        quartz = self._mac.quartz
        session = quartz.CGSessionCopyCurrentDictionary() or {}
        shown = session.get(quartz.kCGSessionOnConsoleKey)
        return bool(session.get("CGSSessionScreenIsLocked") or not shown)

    def _listed(self) -> list[_Listed]:
        quartz, screens, found = self._mac.quartz, self._mac.screens, []
        shown = quartz.kCGWindowListOptionOnScreenOnly | quartz.kCGWindowListExcludeDesktopElements
        with self._mac.objc.autorelease_pool():
            for info in quartz.CGWindowListCopyWindowInfo(shown, quartz.kCGNullWindowID) or ():
                box, layer = info[quartz.kCGWindowBounds], int(info[quartz.kCGWindowLayer])
                points = Rect(*(round(box[side]) for side in ("X", "Y", "Width", "Height")))
                window = Window(
                    id=str(info[quartz.kCGWindowNumber]),
                    title=str(info.get(quartz.kCGWindowName, "")),
                    app=str(info.get(quartz.kCGWindowOwnerName, "")),
                    pid=int(info[quartz.kCGWindowOwnerPID]),
                    area=screens.to_pixels(points),
                )
                if info[quartz.kCGWindowAlpha] and points.area > 1:
                    found.append(_Listed(window, points, layer))
        return found

    def _is_clear(self, one: _Listed) -> bool:
        """Whether it is a sheet over a whole monitor that shows nothing. The list does not say."""
        monitors = (screen.points for screen in self._mac.screens.all)
        if one.layer <= _APPLICATION_LAYER or not any(map(one.points.covers, monitors)):
            return False
        program = ""  # The list's name for it is translated.
        with suppress(psutil.Error):
            program = psutil.Process(one.window.pid).name()
        if program in _SHEETS:
            return _SHEETS[program]
        hit = self._hit(one.points.centre)
        return hit != one.window.pid if hit else program == "Dock"

    def _hit(self, location: tuple[float, float]) -> int | None:
        """The process that a press there would reach."""
        ask = self._access.AXUIElementCopyElementAtPosition
        return self._pid(self._ask(ask, self._everything, *location, None))

    def _find(self, window: str) -> tuple[Any, Any]:
        """No public call joins the two lists, so a window is known by its frame and title."""
        for one in self._listed():
            if one.window.id == window:
                application = self._application(one.window.pid)
                elements = self._read(application, "AXWindows") or ()
                alike = [element for element in elements if self._frame(element) == one.points]
                alike.sort(key=lambda element: self._read(element, "AXTitle") != one.window.title)
                if alike:
                    return application, alike[0]
        raise Unsupported("That window does not answer to Accessibility. Use the mouse on it.")

    def _application(self, pid: int | None) -> Any:
        return self._access.AXUIElementCreateApplication(pid)

    def _pid(self, element: Any) -> int | None:
        if element is None:
            return None
        error, pid = self._access.AXUIElementGetPid(element, None)
        return None if error else int(pid)

    def _frame(self, element: Any) -> Rect | None:
        access = self._access
        corner, size = self._read(element, "AXPosition"), self._read(element, "AXSize")
        if corner is None or size is None:
            return None
        _, corner = access.AXValueGetValue(corner, access.kAXValueCGPointType, None)
        _, size = access.AXValueGetValue(size, access.kAXValueCGSizeType, None)
        return Rect(*map(round, (*corner, *size)))

    def _read(self, element: Any, attribute: str) -> Any:
        if element is None:
            return None
        return self._ask(self._access.AXUIElementCopyAttributeValue, element, attribute, None)

    def _ask(self, call: Callable[..., Any], *arguments: Any) -> Any:
        """The timeout can be set only for the whole process, so it is put back at once."""
        access = self._access
        with self._hurry:
            access.AXUIElementSetMessagingTimeout(self._everything, PATIENCE_SECS)
            try:
                answer = call(*arguments)
            finally:
                access.AXUIElementSetMessagingTimeout(self._everything, 0)
        error, value = answer if isinstance(answer, tuple) else (answer, None)
        if error == access.kAXErrorAPIDisabled:
            raise not_granted(ACCESSIBILITY)  # The only sign that it has been taken away.
        return None if error else value
