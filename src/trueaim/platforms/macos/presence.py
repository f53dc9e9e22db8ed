"""macOS: hears a person. An event from a real device names no process as its source.

The system's idle time will not do, because posted events reset it too.
"""

import threading
from typing import Any

from trueaim.errors import Unavailable
from trueaim.platforms.macos.frameworks import Mac
from trueaim.system.presence import Touches

_FAMILIES = ("Left", "Right", "Other")
_ESCAPE, _CAPS_LOCK = 0x35, 0x39
TURN_SECS = 0.5


class Presence:
    def __init__(self, mac: Mac) -> None:
        self._quartz = quartz = mac.quartz
        self._objc = mac.objc
        self.touches = Touches(self._is_down)
        self._closed = False

        def mouse(what: str) -> list[int]:
            return [getattr(quartz, f"kCGEvent{family}Mouse{what}") for family in _FAMILIES]

        self._buttons = dict.fromkeys(mouse("Down"), True) | dict.fromkeys(mouse("Up"), False)
        self._keys = quartz.kCGEventKeyDown, quartz.kCGEventKeyUp, quartz.kCGEventFlagsChanged
        motion = quartz.kCGEventMouseMoved, quartz.kCGEventScrollWheel, *mouse("Dragged")
        self._tap = quartz.CGEventTapCreate(
            quartz.kCGSessionEventTap,
            quartz.kCGHeadInsertEventTap,
            quartz.kCGEventTapOptionListenOnly,
            sum(1 << kind for kind in (*self._buttons, *self._keys, *motion)),
            self._on_event,
            None,
        )
        if self._tap is None:
            raise Unavailable(
                "macOS will not let us notice the user's own mouse and keyboard. In System "
                "Settings > Privacy & Security, turn on Input Monitoring for the application "
                "that starts trueaim, then quit and reopen that application."
            )
        threading.Thread(target=self._run, name="trueaim-presence", daemon=True).start()

    def close(self) -> None:
        self._closed = True
        self._quartz.CFMachPortInvalidate(self._tap)

    def _run(self) -> None:
        quartz, mode = self._quartz, self._quartz.kCFRunLoopDefaultMode
        if (source := quartz.CFMachPortCreateRunLoopSource(None, self._tap, 0)) is None:
            return  # Closed already.
        quartz.CFRunLoopAddSource(quartz.CFRunLoopGetCurrent(), source, mode)
        while not self._closed:
            with self._objc.autorelease_pool():
                quartz.CFRunLoopRunInMode(mode, TURN_SECS, False)

    def _on_event(self, _proxy: object, kind: int, event: Any, _context: object) -> Any:
        quartz = self._quartz
        if kind in (quartz.kCGEventTapDisabledByTimeout, quartz.kCGEventTapDisabledByUserInput):
            quartz.CGEventTapEnable(self._tap, True)
        elif not quartz.CGEventGetIntegerValueField(event, quartz.kCGEventSourceUnixProcessID):
            self._take(kind, event)
        return event

    def _take(self, kind: int, event: Any) -> None:
        quartz, touches = self._quartz, self.touches
        if kind in self._buttons:
            number = quartz.CGEventGetIntegerValueField(event, quartz.kCGMouseEventButtonNumber)
            (touches.press if self._buttons[kind] else touches.release)(("button", number))
        elif kind in self._keys:
            code = quartz.CGEventGetIntegerValueField(event, quartz.kCGKeyboardEventKeycode)
            if kind == quartz.kCGEventKeyUp:
                touches.release(("key", code))
                return
            # A modifier's event does not say which way it went. `_is_down` soon does.
            touches.press(("key", code))
            chord = quartz.kCGEventFlagMaskControl | quartz.kCGEventFlagMaskAlternate
            chord |= quartz.kCGEventFlagMaskShift
            if code == _ESCAPE and quartz.CGEventGetFlags(event) & chord == chord:
                touches.on_hotkey()
        else:
            touches.touch()

    def _is_down(self, thing: tuple[str, int]) -> bool:
        quartz, (kind, number) = self._quartz, thing
        state = quartz.kCGEventSourceStateHIDSystemState
        if kind == "button":
            return bool(quartz.CGEventSourceButtonState(state, number))
        # Caps Lock reads as down for as long as it is on.
        return number != _CAPS_LOCK and bool(quartz.CGEventSourceKeyState(state, number))
