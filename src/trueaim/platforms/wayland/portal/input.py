"""GNOME and KDE: pointer and keys through the RemoteDesktop portal."""

import re
import time
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from jeepney import DBusAddress

from trueaim.aim.geometry import Point
from trueaim.errors import Reason, Refused
from trueaim.input import Shown, Stops
from trueaim.input.keys import NUMBER_PAD, modifiers
from trueaim.platforms.shared.dbus import Declined
from trueaim.platforms.shared.evdev import NAMED, WHITESPACE
from trueaim.platforms.shared.ibus import IBusComposer, session_address
from trueaim.platforms.shared.keysyms import keysym
from trueaim.platforms.wayland.connection import Link
from trueaim.platforms.wayland.input import NOTCH_DEGREES, PLUG_IN_SECS, WaylandInput
from trueaim.platforms.wayland.kde.script import KWIN
from trueaim.platforms.wayland.layout import Layout
from trueaim.platforms.wayland.portal.keymap import Keymap
from trueaim.platforms.wayland.portal.session import Portal
from trueaim.platforms.wayland.text import all_at_once, by_composer, by_keys

_MUTTER = "org.gnome.Mutter.RemoteDesktop"
_MUTTER_SESSIONS = "/org/gnome/Mutter/RemoteDesktop/Session"
_SHORTCUT_MODIFIERS = {"ctrl", "alt", "meta"}
_LANDING_SECS = 0.012


class _Stroke(NamedTuple):
    how: str
    number: int
    shifted: bool = False
    """Whether the compositor holds Shift or AltGr for as long as this key is down."""


class PortalInput(WaylandInput):
    def __init__(self, portal: Portal, link: Link, layout: Layout) -> None:
        super().__init__()
        self._portal, self._link, self._layout, self._keymap = portal, link, layout, Keymap(link)
        self._mutter = portal.bus.has(_MUTTER)
        # KDE's portal hands steps to KWin as if they were degrees.
        self._steps = NOTCH_DEGREES if portal.bus.has(KWIN) else 1
        self._at: tuple[float, float] | None = None
        self._down: dict[str, _Stroke] = {}
        self._has_keyboard = False

    def _place(self, to: Point) -> None:
        panel = self._layout.panel_at(to)
        x, y = panel.offset(to)
        origin, node = self._at, int(panel.name)
        at = panel.logical.x + x, panel.logical.y + y
        # The portal documents logical units, but Mutter takes the stream's pixels.
        unit = panel.scale if self._mutter else 1.0
        try:
            self._portal.notify("PointerMotionAbsolute", "udd", node, x * unit, y * unit)
        except Declined:
            # The portal checks them against the logical size all the same. So go as far as it
            # lets us and walk the rest, or in a drag, where a detour would show, walk it all.
            here = origin if self._buttons else None
            if here is None:
                across = min(x * unit, panel.logical.width - 1)
                down = min(y * unit, panel.logical.height - 1)
                self._portal.notify("PointerMotionAbsolute", "udd", node, across, down)
                here = panel.logical.x + across / unit, panel.logical.y + down / unit
            self._portal.notify("PointerMotion", "dd", at[0] - here[0], at[1] - here[1])
        self._at = at
        if origin is None:
            time.sleep(PLUG_IN_SECS)

    def _click(self, code: int, down: bool) -> None:
        self._portal.notify("PointerButton", "iu", code, down)

    def _turn(self, axis: int, way: int) -> None:
        self._portal.notify("PointerAxisDiscrete", "ui", axis, way * self._steps)

    def key(self, key: str, down: bool) -> None:
        if down:
            self._ready_keyboard()
            self._down[key] = self._find(key)
            self._send(self._down[key], True)
        elif stroke := self._down.pop(key, None):
            if stroke.shifted or modifiers([key]):
                self._let_keys_land()
            self._send(stroke, False)

    def type(self, text: str, stops: Stops = ()) -> Generator[int, None, None]:
        self._ready_keyboard()
        keyless = set(text) - self._keymap.characters.keys() - WHITESPACE.keys()
        with closing(IBusComposer(session_address())) as composer:
            # In a field, keys would pass through the user's input method, which may convert them.
            if keyless or composer.in_field():
                yield from by_composer(text, stops, composer, self._tap, keyless)
            else:
                yield from by_keys(text, stops, self._tap)

    def paste(self, text: str, shown: Shown) -> bool:
        self._ready_keyboard()
        with closing(IBusComposer(session_address())) as composer:
            all_at_once(text, composer)
        return True

    def _find(self, key: str) -> _Stroke:
        """By keysym where that is sure to work, since the user may have rearranged the keys."""
        if key in NUMBER_PAD:  # The portal does not tell of Num Lock, on which its meaning rests.
            raise Refused(Reason.UNTYPABLE, "The keypad's digits cannot be sent here. Use 0 to 9.")
        keymap = self._keymap
        if (sym := keymap.characters.get(key, keysym(key))) in keymap.keysyms:
            return _Stroke("KeyboardKeysym", sym, keymap.keysyms[sym] > 0)
        if key in NAMED:
            return _Stroke("KeyboardKeycode", NAMED[key])
        # Applications match a shortcut against every layout, so ctrl+c works under a Russian one.
        if key in keymap.places and modifiers(self._down) & _SHORTCUT_MODIFIERS:
            return _Stroke("KeyboardKeycode", keymap.places[key])
        raise Refused(
            Reason.UNTYPABLE, "A keyboard layout here lacks that key. To enter text, use type."
        )

    def _tap(self, burst: str) -> None:
        strokes = [self._find(WHITESPACE.get(character, character)) for character in burst]
        with self._without_caps_lock():
            for stroke in strokes:
                if stroke.shifted:
                    self._let_keys_land()
                self._press(stroke)

    def _press(self, stroke: _Stroke) -> None:
        self._send(stroke, True)
        if stroke.shifted:
            self._let_keys_land()
        self._send(stroke, False)

    def _send(self, stroke: _Stroke, down: bool) -> None:
        self._portal.notify(stroke.how, "iu", stroke.number, down)

    def _let_keys_land(self) -> None:
        """Call before the modifiers change.

        GNOME sends keys round its input method but modifiers straight on, so a modifier can
        overtake a key. The round trips make this wait longer when the compositor is busy.
        """
        for _ in range(3):
            time.sleep(_LANDING_SECS)
            self._link.sync()

    def _ready_keyboard(self) -> None:
        if not self._has_keyboard:
            # Our keyboard comes into being at its first key, and that key is lost.
            self._press(_Stroke("KeyboardKeycode", NAMED["shift"]))
            self._has_keyboard = True
            time.sleep(PLUG_IN_SECS)
        self._keymap.refresh()

    @contextmanager
    def _without_caps_lock(self) -> Iterator[None]:
        if locked := self._caps_lock():
            self._press(self._find("capslock"))
        try:
            yield
        finally:
            if locked:
                self._let_keys_land()
                self._press(self._find("capslock"))

    def _caps_lock(self) -> bool:
        """The portal does not say. Mutter's side of our session does, and so do keyboard lights."""
        if not self._mutter:
            lights = Path("/sys/class/leds").glob("*::capslock/brightness")
            return any(int(light.read_text()) for light in lights)
        bus = self._portal.bus
        folder = DBusAddress(_MUTTER_SESSIONS, _MUTTER, "org.freedesktop.DBus.Introspectable")
        sessions = re.findall(r'<node name="(\w+)"', bus.call(folder, "Introspect")[0])
        paths = (f"{_MUTTER_SESSIONS}/{name}" for name in sessions)
        return any(
            bus.read(DBusAddress(path, _MUTTER, f"{_MUTTER}.Session"), "CapsLockState")
            for path in paths
        )
