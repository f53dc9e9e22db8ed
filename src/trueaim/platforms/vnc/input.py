"""VNC: pointer and key events. Whatever ends an action returns only once it has landed."""

import re
import time
from collections.abc import Generator

from trueaim.aim.geometry import Point
from trueaim.clock import Clock
from trueaim.errors import Reason, Refused, Unsupported
from trueaim.input import (
    ASKING_SECS,
    Button,
    Direction,
    Input,
    Shown,
    Stops,
    bursts,
    would_be_indented,
)
from trueaim.input.guard_process import GuardProcess
from trueaim.platforms.shared import evdev
from trueaim.platforms.shared.keysyms import keysym
from trueaim.platforms.vnc.link import Link
from trueaim.platforms.vnc.rfb import key_event, pointer_event
from trueaim.platforms.vnc.system import PATIENCE_SECS, VncSystem

BURST = 32
SCAN_CODE_BURST = 2
"""An emulated keyboard holds 16 codes until its guest reads them, and drops the rest."""
_NO_PASTE = (
    "This text has to be pasted, and the far clipboard cannot be saved meanwhile, so none was "
    "sent. Set the clipboard and press shift+insert, or have the user add ?keyboard=paste to the "
    "target."
)
_NO_KEYS = (
    "This VNC server may drop or alter some of that text, so none was sent. Type only ASCII. On "
    "wayvnc, $ needs the user to add ?keyboard=us to the target."
)
_BUTTONS = {"left": 1, "middle": 2, "right": 4}
_WHEEL = {"up": 8, "down": 16, "left": 32, "right": 64}
_SHIFTED = {pair[1] for pair in evdev.US.values()}
_SCAN_CODES = {keysym(key): code for code, pair in evdev.US.items() for key in pair}
_SCAN_CODES[keysym("shift")] = evdev.NAMED["shift"]


class VncInput(Input):
    """Keeps the guard's notes `keys`, of keysyms, and `pressed_at`."""

    def __init__(self, link: Link, system: VncSystem, guard: GuardProcess) -> None:
        self._link, self._system, self._guard = link, system, guard
        self._at: Point | None = None
        self._buttons = 0
        self._keys: dict[str, tuple[int, ...]] = {}

    def move(self, to: Point) -> None:
        if self._link.server.relative_pointer:
            raise Unsupported(
                "This virtual machine's mouse cannot be aimed. Use the keyboard, or have the user "
                "give it a tablet (QEMU: -usb -device usb-tablet)."
            )
        self._at = to
        self._point(self._buttons)
        if not self._buttons:
            self._link.catch_up()

    def position(self) -> None:
        return None

    def button(self, button: Button, down: bool, nth: int = 1) -> None:
        if button not in _BUTTONS:
            raise Unsupported("VNC has no back or forward button. Press alt+left or alt+right.")
        self._buttons = self._buttons & ~_BUTTONS[button] | _BUTTONS[button] * down
        self._point(self._buttons)

    def await_button(self, button: Button, down: bool) -> None:
        self._confirm()
        self._link.server.drawn_cursor = None  # Its place is checked like any other from now on.

    def scroll(self, direction: Direction) -> None:
        self._point(self._buttons | _WHEEL[direction], self._buttons)

    def key(self, key: str, down: bool) -> None:
        if down:
            if len(key) == 1:
                self._need_layout()
                if not self._has_keys(key):
                    raise Refused(Reason.UNTYPABLE, "That key may not exist over VNC. Use type.")
            # A server that looks keysyms up would let go of Shift in order to give a small letter.
            shifted = key.isalpha() and len(key) == 1 and {"shift", "shiftright"} & set(self._keys)
            self._keys[key] = (keysym(key.upper()[0]),) if shifted else self._stroke(key)
            self._guard.note(keys=self._held())
            self._link.server.caps_lock ^= key == "capslock"  # Not every server reports it.
            self._link.send_input(b"".join(self._event(sym, True) for sym in self._keys[key]))
            return
        released = [sym for sym in reversed(self._keys.pop(key, ())) if sym not in self._held()]
        self._link.send_input(b"".join(self._event(sym, False) for sym in released))
        if not self._keys:
            self._confirm()

    def type(self, text: str, stops: Stops = ()) -> Generator[int, None, None]:
        self._need_layout()
        if not self._has_keys(text):
            raise Refused(
                Reason.UNTYPABLE, _NO_PASTE if self._system.shares_clipboard else _NO_KEYS
            )
        locked = self._link.server.caps_lock
        try:
            if locked:
                self._toggle_caps_lock()
            burst = SCAN_CODE_BURST if self._link.server.scan_codes else BURST
            for start, end in bursts(text, burst, stops):
                self._send_strokes(list(map(self._stroke, text[start:end])))
                yield end
        finally:
            if locked:
                self._toggle_caps_lock()

    def keyless(self, text: str) -> list[tuple[int, int]]:
        lines = re.finditer(r"[^\n\t]+", text) if self._may_paste else ()
        return [line.span() for line in lines if not self._has_keys(line[0])]

    def paste(self, text: str, shown: Shown) -> bool:
        system, link, clock = self._system, self._link, Clock()
        if not system.shares_clipboard:
            raise would_be_indented()
        if not self._may_paste:
            raise Refused(Reason.UNTYPABLE, _NO_PASTE)
        with system.lending(text):
            began = time.monotonic()
            # Terminals take this chord too.
            self._send_strokes([(keysym("shift"), keysym("insert"))])
            taken = clock.wait_for(lambda: link.redrawn_at > system.taken_at > 0, PATIENCE_SECS)
            if not (taken and clock.wait_for(lambda: link.redrawn_at > began, 1) and shown()):
                raise Refused(
                    Reason.UNTYPABLE,
                    "This text has to be pasted, and the paste was not seen to be taken. Look, "
                    "then type only ASCII, one line at a time.",
                )
            clock.sleep(ASKING_SECS)
        return True

    @property
    def _may_paste(self) -> bool:
        """A server tells neither what was copied before we came, nor anything but text."""
        return self._link.address.keyboard == "paste" and self._system.shares_clipboard

    def _need_layout(self) -> None:
        """Under a French layout, the place of a US keyboard's ctrl+a is ctrl+q."""
        if self._link.server.scan_codes and self._link.address.keyboard != "us":
            raise Refused(
                Reason.UNTYPABLE,
                "This server takes only scan codes, and the layout behind it is unknown. If that "
                "is US English, the user can add ?keyboard=us to the target.",
            )

    def _has_keys(self, text: str) -> bool:
        link, keyboard = self._link, self._link.address.keyboard
        if keyboard == "keysyms":
            return True
        # wayvnc finds the dollar sign on a key of its own, which Chromium ignores.
        lost = "$" in text and link.name == '"WayVNC"' and keyboard != "us"
        return not (lost or re.search(r"[^\t\n -~]", text))

    def _event(self, sym: int, down: bool) -> bytes:
        by_place = self._link.address.keyboard == "us" and self._link.server.takes_places
        return key_event(sym, down, _SCAN_CODES.get(sym) if by_place else None)

    def _stroke(self, key: str) -> tuple[int, ...]:
        """As a person at a US keyboard. A server that knows its own layout mends the Shift."""
        return (keysym("shift"), keysym(key)) if key in _SHIFTED else (keysym(key),)

    def _toggle_caps_lock(self) -> None:
        self.key("capslock", True)
        self.key("capslock", False)

    def _send_strokes(self, strokes: list[tuple[int, ...]]) -> None:
        self._guard.note(keys=sorted({sym for stroke in strokes for sym in stroke}))
        events = (
            self._event(sym, down)
            for stroke in strokes
            for down, order in ((True, stroke), (False, stroke[::-1]))
            for sym in order
        )
        self._link.send_input(b"".join(events))
        self._confirm()

    def _point(self, *buttons: int) -> None:
        """Every pointer event carries its place, so a press cannot land where another left it."""
        assert self._at
        if any(buttons):
            self._guard.note(pressed_at=self._at)
        self._link.send_input(b"".join(pointer_event(self._at, mask) for mask in buttons))

    def _held(self) -> list[int]:
        return [sym for stroke in self._keys.values() for sym in stroke]

    def _confirm(self) -> None:
        """A release counts only once it is known to have arrived."""
        self._link.catch_up()
        self._guard.note(keys=self._held(), pressed_at=self._buttons and self._at)
