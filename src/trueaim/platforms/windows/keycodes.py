"""Windows' virtual keys, for our key names and for characters on the live layout."""

import struct
from collections.abc import Collection
from typing import NamedTuple

from trueaim.input.keys import modifiers
from trueaim.platforms.windows.events import Event, key_event
from trueaim.platforms.windows.win32 import Win32

_EXTENDED, _UP, _UNICODE = 0x1, 0x2, 0x4


class Key(NamedTuple):
    code: int
    extended: bool = False
    """Tells the arrows from the keypad, and the right Alt from the left."""


NAMED = {
    "ctrl": Key(0xA2),
    "alt": Key(0xA4),
    "altgr": Key(0xA5, True),
    "shift": Key(0xA0),
    "meta": Key(0x5B, True),
    "ctrlright": Key(0xA3, True),
    "altright": Key(0xA5, True),
    "shiftright": Key(0xA1),
    "metaright": Key(0x5C, True),
    "enter": Key(0x0D),
    "tab": Key(0x09),
    "escape": Key(0x1B),
    "space": Key(0x20),
    "backspace": Key(0x08),
    "delete": Key(0x2E, True),
    "insert": Key(0x2D, True),
    "home": Key(0x24, True),
    "end": Key(0x23, True),
    "pageup": Key(0x21, True),
    "pagedown": Key(0x22, True),
    "left": Key(0x25, True),
    "up": Key(0x26, True),
    "right": Key(0x27, True),
    "down": Key(0x28, True),
    "capslock": Key(0x14),
    "numlock": Key(0x90, True),
    "scrolllock": Key(0x91),
    "printscreen": Key(0x2C, True),
    "pause": Key(0x13),
    "menu": Key(0x5D, True),
    "volumeup": Key(0xAF, True),
    "volumedown": Key(0xAE, True),
    "volumemute": Key(0xAD, True),
    "playpause": Key(0xB3, True),
    "kpenter": Key(0x0D, True),
    "kpadd": Key(0x6B),
    "kpsubtract": Key(0x6D),
    "kpmultiply": Key(0x6A),
    "kpdivide": Key(0x6F, True),
    "kpdecimal": Key(0x6E),
    **{f"kp{digit}": Key(0x60 + digit) for digit in range(10)},
    **{f"f{number}": Key(0x6F + number) for number in range(1, 25)},
}
_LEVELS = {1: NAMED["shift"], 2: NAMED["ctrl"], 4: NAMED["alt"]}
_TYPED_AS_KEYS = {"\n": NAMED["enter"], "\t": NAMED["tab"]}


class Layout:
    """The layout of the focused window. Each window may have its own."""

    def __init__(self, api: Win32) -> None:
        self._api = api
        thread = api.GetWindowThreadProcessId(api.GetForegroundWindow(), None)
        self._handle = api.GetKeyboardLayout(thread)

    def stroke(self, key: str, held: Collection[str]) -> tuple[Key, ...]:
        """The keys to press in order, or none if the layout lacks the character."""
        if key in NAMED:
            return (NAMED[key],)
        # Shortcuts go by virtual key: ctrl+c is the same in Russian, and ctrl+1 in French.
        if key.isascii() and key.isalnum() and {"ctrl", "alt", "meta"} & modifiers(held):
            return (Key(ord(key.upper())),)
        found = self._api.VkKeyScanExW(key, self._handle) if ord(key) <= 0xFFFF else -1
        levels, code = divmod(found, 0x100)
        if not 0 <= levels <= sum(_LEVELS):
            return ()
        return (*(modifier for bit, modifier in _LEVELS.items() if levels & bit), Key(code))

    def event(self, key: Key, down: bool) -> Event:
        # Browsers, games and remote desktops read the scan code.
        scan = self._api.MapVirtualKeyExW(key.code, 0, self._handle)
        return key_event(key.code, scan, _EXTENDED * key.extended | _UP * (not down))

    def typed(self, character: str) -> list[Event]:
        """Events that give this character, whatever the layout and Caps Lock."""
        if character in _TYPED_AS_KEYS:
            return [self.event(_TYPED_AS_KEYS[character], down) for down in (True, False)]
        units = struct.iter_unpack("<H", character.encode("utf-16-le"))
        return [key_event(0, unit, _UNICODE | up) for (unit,) in units for up in (0, _UP)]
