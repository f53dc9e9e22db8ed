"""wlroots: a virtual pointer and a virtual keyboard of our own."""

import os
import time
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager

from trueaim.aim.geometry import Point, Rect
from trueaim.input import Shown, Stops
from trueaim.platforms.shared.evdev import NAMED
from trueaim.platforms.wayland.connection import Link
from trueaim.platforms.wayland.input import NOTCH_DEGREES, PLUG_IN_SECS, WaylandInput
from trueaim.platforms.wayland.text import all_at_once, by_composer, by_keys
from trueaim.platforms.wayland.wlroots.input_method import WlrootsComposer
from trueaim.platforms.wayland.wlroots.keymap import MASKS, Stroke, borrowed, keymap, strokes_for
from trueaim.platforms.wayland.wlroots.outputs import Outputs

_STEPS_PER_UNIT = 256
_FROM_WHEEL, _XKB_V1 = 0, 1
_LOCKS = ("capslock", "numlock")


class WlrootsInput(WaylandInput):
    def __init__(self, link: Link, outputs: Outputs) -> None:
        super().__init__()
        self._link, self._outputs = link, outputs
        self._seat = seat = link.bind("wl_seat")
        pointers = link.bind("zwlr_virtual_pointer_manager_v1")
        keyboards = link.bind("zwp_virtual_keyboard_manager_v1")
        self._pointer = link.new("zwlr_virtual_pointer_v1")
        pointers.send("create_virtual_pointer", seat, self._pointer)
        self._keyboard = link.new("zwp_virtual_keyboard_v1")
        keyboards.send("create_virtual_keyboard", seat, self._keyboard)
        self._down: dict[str, Stroke] = {}
        self._lent: dict[int, str] | None = None
        self._locked = 0
        self._lend({})
        link.sync()
        self._ready_at = time.monotonic() + PLUG_IN_SECS

    def _place(self, to: Point) -> None:
        layout = self._outputs.layout
        panel, whole = layout.panel_at(to), Rect.hull(p.logical for p in layout.panels)
        x, y = panel.offset(to)
        place = (panel.logical.x - whole.x + x, panel.logical.y - whole.y + y, *whole.size)
        with self._sending():
            self._pointer.send(
                "motion_absolute", _now(), *(int(n * _STEPS_PER_UNIT) for n in place)
            )
            self._pointer.send("frame")

    def _click(self, code: int, down: bool) -> None:
        with self._sending():
            self._pointer.send("button", _now(), code, down)
            self._pointer.send("frame")

    def _turn(self, axis: int, way: int) -> None:
        with self._sending():
            self._pointer.send("axis_discrete", _now(), axis, way * NOTCH_DEGREES, way)
            self._pointer.send("axis_source", _FROM_WHEEL)
            self._pointer.send("frame")

    def key(self, key: str, down: bool) -> None:
        with self._sending():
            if down:
                strokes = strokes_for([key], [held.code for held in self._down.values()])
                self._lend(borrowed(self._down | strokes))
                self._press(key, strokes[key])
            elif key in self._down:
                self._release(key)

    def type(self, text: str, stops: Stops = ()) -> Generator[int, None, None]:
        # Chromium cuts a key's character to 16 bits, which turns an emoji into something else.
        keyless = {character for character in text if ord(character) > 0xFFFF}
        if not keyless:
            yield from by_keys(text, stops, self._tap)
            return
        with closing(WlrootsComposer(self._link, self._seat)) as composer:
            yield from by_composer(text, stops, composer, self._tap, keyless)

    def paste(self, text: str, shown: Shown) -> bool:
        time.sleep(max(0.0, self._ready_at - time.monotonic()))
        with closing(WlrootsComposer(self._link, self._seat)) as composer:
            all_at_once(text, composer)
        return True

    def _tap(self, burst: str) -> None:
        strokes, locked = strokes_for(burst), self._locked
        with self._sending():
            self._locked = 0
            self._lend(borrowed(strokes))
            for character in burst:
                self._press(character, strokes[character])
                self._release(character)
            self._locked = locked

    def _press(self, key: str, stroke: Stroke) -> None:
        if stroke.shifted and "shift" not in self._down:
            self._keyboard.send("key", _now(), NAMED["shift"], True)
        self._down[key] = stroke
        # The compositor does not work the modifiers out from a virtual keyboard's keys.
        if key not in MASKS:
            self._send_modifiers()
        self._keyboard.send("key", _now(), stroke.code, True)
        if key in _LOCKS:
            self._locked ^= MASKS[key]
        self._send_modifiers()

    def _release(self, key: str) -> None:
        stroke = self._down.pop(key)
        self._keyboard.send("key", _now(), stroke.code, False)
        if stroke.shifted and "shift" not in self._down:
            self._keyboard.send("key", _now(), NAMED["shift"], False)
        self._send_modifiers()

    def _send_modifiers(self) -> None:
        held = 0
        for key, stroke in self._down.items():
            held |= MASKS["shift"] if stroke.shifted else MASKS.get(key, 0)
        self._keyboard.send("modifiers", held, 0, self._locked, 0)

    def _lend(self, lent: dict[int, str]) -> None:
        """Applications get keymaps in order with keys, so no pause is needed round a change."""
        if lent != self._lent:
            with os.fdopen(os.memfd_create("trueaim-keymap"), "wb", buffering=0) as file:  # type: ignore[attr-defined, unused-ignore]
                self._keyboard.send("keymap", _XKB_V1, file.fileno(), file.write(keymap(lent)))
            self._lent = lent

    @contextmanager
    def _sending(self) -> Iterator[None]:
        time.sleep(max(0.0, self._ready_at - time.monotonic()))
        with self._link.lock:
            yield
            self._link.sync()


def _now() -> int:
    return int(time.monotonic() * 1000) % (1 << 32)
