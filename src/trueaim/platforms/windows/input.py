"""Windows: input through `SendInput`."""

import ctypes
import struct
import time
from collections.abc import Generator
from ctypes.wintypes import POINT

from trueaim.aim.geometry import Point, Rect
from trueaim.errors import Reason, Refused, Unavailable
from trueaim.input import Button, Direction, Input, Shown, Stops, bursts, would_be_indented
from trueaim.input.keys import RIGHT_HAND, modifiers
from trueaim.platforms.windows.access import need_reach
from trueaim.platforms.windows.events import mouse_event, send
from trueaim.platforms.windows.keycodes import NAMED, Key, Layout
from trueaim.platforms.windows.win32 import SECURE_DESKTOP, Win32

_MOVE_ON_VIRTUAL_DESKTOP = 0x1 | 0x4000 | 0x8000
_SM_SWAPBUTTON, _SM_VIRTUAL_SCREEN = 23, (76, 77, 78, 79)
# The flag for a press, and which extra button. The next bit up is the release.
_BUTTONS = {
    "left": (0x2, 0),
    "right": (0x8, 0),
    "middle": (0x20, 0),
    "back": (0x80, 1),
    "forward": (0x80, 2),
}
_SWAPPED = {"left": "right", "right": "left"}
NOTCH = 120
_WHEEL = {
    "up": (0x800, NOTCH),
    "down": (0x800, -NOTCH),
    "left": (0x1000, -NOTCH),
    "right": (0x1000, NOTCH),
}
_WM_NULL, _ABORT_IF_HUNG = 0, 0x2
PATIENCE_MS = 3000
BURST = 32
LATE_READERS = ("RichEditD2D", "Windows.UI.", "InputSite", "Microsoft.UI.")
"""Classes of control that take text through the text services, such as Windows 11's Notepad.

They ask for a Unicode event's character only later, and are given that of the latest such event.
"""
LATE_SECS = 0.04
PLAIN_FIELDS = ("Edit", "RichEdit", "RICHEDIT", "ConsoleWindow")
"""Classes of control that indent nothing: those of Notepad, of dialogs and of the console."""


class WindowsInput(Input):
    def __init__(self, api: Win32) -> None:
        self._api = api
        self._down: dict[str, tuple[Key, ...]] = {}
        self.double_click_secs = api.GetDoubleClickTime() / 1000

    def move(self, to: Point) -> None:
        api = self._api
        with api.native_pixels():
            desktop = Rect(*map(api.GetSystemMetrics, _SM_VIRTUAL_SCREEN))
            x, y = _share(to.x - desktop.x, desktop.width), _share(to.y - desktop.y, desktop.height)
            api.visited.append(to)
            api.SetCursorPos(*to)
            # Some drags follow only a real event. Windows does not promise how it rounds one.
            send(api, mouse_event(_MOVE_ON_VIRTUAL_DESKTOP, 0, x, y))
            if self.position() != to:
                api.SetCursorPos(*to)
        if self.position() != to:
            need_reach(api, api.GetForegroundWindow())

    def position(self) -> Point:
        point = POINT()
        with self._api.native_pixels():
            if not self._api.GetCursorPos(ctypes.pointer(point)):
                raise Unavailable(SECURE_DESKTOP)
        return Point(point.x, point.y)

    def button(self, button: Button, down: bool, nth: int = 1) -> None:
        if down:
            self._need_reach_under_pointer()
        # The flags name physical buttons, which a left-handed setting exchanges.
        swapped = self._api.GetSystemMetrics(_SM_SWAPBUTTON)
        press, which = _BUTTONS[_SWAPPED.get(button, button) if swapped else button]
        send(self._api, mouse_event(press if down else press << 1, which))

    def scroll(self, direction: Direction) -> None:
        self._need_reach_under_pointer()
        send(self._api, mouse_event(*_WHEEL[direction]))

    def key(self, key: str, down: bool) -> None:
        api, layout = self._api, Layout(self._api)
        if not down:
            if (stroke := self._down.pop(key, None)) is None:
                # After a kill, another process releases a key that it never pressed.
                stroke = layout.stroke(key, []) or layout.stroke(key, ["ctrl"])
            still_held = {one for held in self._down.values() for one in held}
            send(api, *(layout.event(one, False) for one in stroke[::-1] if one not in still_held))
            return
        self._down[key] = ()  # If this is refused, there is nothing to release.
        need_reach(api, api.GetForegroundWindow())
        self._down[key] = stroke = layout.stroke(key, self._down)
        if stroke:
            send(api, *(layout.event(one, True) for one in stroke))
        elif modifiers(self._down):
            raise Refused(Reason.UNTYPABLE, "The keyboard layout has no such key for a shortcut.")
        else:
            send(api, *layout.typed(key))

    def type(self, text: str, stops: Stops = ()) -> Generator[int, None, None]:
        api, layout = self._api, Layout(self._api)
        window = api.GetForegroundWindow()
        need_reach(api, window)
        # Left down by another program, one would turn Enter and Tab into shortcuts.
        either_side = (NAMED[name] for pair in RIGHT_HAND.items() for name in pair)
        if stuck_down := [key for key in either_side if api.GetAsyncKeyState(key.code) < 0]:
            send(api, *(layout.event(key, False) for key in stuck_down))
        late = self._reads_late()
        ends = {end for _, end in bursts(text, 1 if late else BURST, stops)}
        for sent, character in enumerate(text, 1):
            events = layout.typed(character)
            for at in range(0, len(events), step := 2 if late else len(events)):
                send(api, *events[at : at + step])
                time.sleep(LATE_SECS * late)
            if character in "\n\t":
                late = late or self._reads_late()
            stuck = sent < len(text) and not self._answers(window)
            moved = api.GetForegroundWindow() != window
            if stuck or moved or sent in ends:
                yield sent
            if stuck and not moved:
                raise Refused(Reason.NOT_RESPONDING, "The focused application is not responding.")

    def paste(self, text: str, shown: Shown) -> bool:
        if not self._focused_class().startswith(PLAIN_FIELDS):
            raise would_be_indented()
        return False

    def _reads_late(self) -> bool:
        return self._focused_class().startswith(LATE_READERS)

    def _focused_class(self) -> str:
        info = ctypes.create_string_buffer(struct.pack("=I", 72), 72)  # GUITHREADINFO
        self._api.GetGUIThreadInfo(0, info)
        (control,) = struct.unpack_from("=Q", info, 16)
        return self._api.class_name(control) if control else ""

    def _answers(self, window: int | None) -> bool:
        """Tells only of a hang. A sent message passes the input that is queued."""
        ask = self._api.SendMessageTimeoutW
        return not window or bool(ask(window, _WM_NULL, 0, 0, _ABORT_IF_HUNG, PATIENCE_MS, None))

    def _need_reach_under_pointer(self) -> None:
        with self._api.native_pixels():
            need_reach(self._api, self._api.WindowFromPoint(POINT(*self.position())))


def _share(offset: int, extent: int) -> int:
    """The middle of a pixel, in 65536ths of the desktop."""
    return (2 * offset + 1) * 0x8000 // extent
