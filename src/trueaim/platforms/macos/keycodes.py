"""macOS's key codes, for our key names and for characters on the live layout."""

import json
import math
import subprocess
import sys
import time
from collections.abc import Collection
from typing import NamedTuple

from trueaim.errors import Unavailable, Unsupported
from trueaim.input.keys import RIGHT_HAND, modifiers
from trueaim.platforms.macos import layout

FLAGS = {"shift": 0x20000, "ctrl": 0x40000, "alt": 0x80000, "altgr": 0x80000, "meta": 0x100000}
FLAGS |= {right: FLAGS[left] for right, left in RIGHT_HAND.items()}
_KEYPAD, _FUNCTION = 0x200000, 0x800000
LAYOUT_SECS = 0.5
"""Reading the layout takes a process, so one reading serves a chord and its repeats."""


class Key(NamedTuple):
    code: int
    flags: int = 0
    """What a real keyboard sets with this key. System shortcuts such as ctrl+left look for it."""


_F_KEYS = bytes.fromhex("7a 78 63 76 60 61 62 64 65 6d 67 6f 69 6b 71 6a 40 4f 50 5a")
_DIGITS = bytes.fromhex("52 53 54 55 56 57 58 59 5b 5c")
NAMED = {
    "ctrl": Key(0x3B),
    "alt": Key(0x3A),
    "altgr": Key(0x3D),
    "shift": Key(0x38),
    "meta": Key(0x37),
    "ctrlright": Key(0x3E),
    "altright": Key(0x3D),
    "shiftright": Key(0x3C),
    "metaright": Key(0x36),
    "enter": Key(0x24),
    "tab": Key(0x30),
    "escape": Key(0x35),
    "space": Key(0x31),
    "backspace": Key(0x33),
    "menu": Key(0x6E),
    "kpenter": Key(0x4C, _KEYPAD),
    "kpadd": Key(0x45, _KEYPAD),
    "kpsubtract": Key(0x4E, _KEYPAD),
    "kpmultiply": Key(0x43, _KEYPAD),
    "kpdivide": Key(0x4B, _KEYPAD),
    "kpdecimal": Key(0x41, _KEYPAD),
    **{f"kp{digit}": Key(code, _KEYPAD) for digit, code in enumerate(_DIGITS)},
    "delete": Key(0x75, _FUNCTION),
    "home": Key(0x73, _FUNCTION),
    "end": Key(0x77, _FUNCTION),
    "pageup": Key(0x74, _FUNCTION),
    "pagedown": Key(0x79, _FUNCTION),
    "left": Key(0x7B, _FUNCTION | _KEYPAD),
    "right": Key(0x7C, _FUNCTION | _KEYPAD),
    "down": Key(0x7D, _FUNCTION | _KEYPAD),
    "up": Key(0x7E, _FUNCTION | _KEYPAD),
    **{f"f{number}": Key(code, _FUNCTION) for number, code in enumerate(_F_KEYS, 1)},
}


class Keys:
    def __init__(self) -> None:
        self._layers: dict[str, dict[str, int]] = {}
        self._read_at = -math.inf

    def find(self, key: str, held: Collection[str]) -> Key | None:
        """None if the layout lacks the character."""
        if key in NAMED:
            return NAMED[key]
        if len(key) > 1:
            raise Unsupported(f"The {key} key cannot be sent on macOS. Use a menu or a shortcut.")
        if time.monotonic() - self._read_at > LAYOUT_SECS:
            self._layers, self._read_at = read_layout(), time.monotonic()
        # Under Command, a Russian layout gives Latin letters, and some Dvorak ones give QWERTY.
        held = modifiers(held)
        order = ["meta"] if "meta" in held else []
        order += ["", "shift", "alt", "shift alt", *(["meta"] if "ctrl" in held else [])]
        for layer in order:
            if key in self._layers[layer]:
                levels = (FLAGS[name] for name in layer.split() if name != "meta")
                return Key(self._layers[layer][key], sum(levels))
        return None

    def for_typing(self) -> dict[str, Key]:
        """The characters that need at most Shift. Terminals would take Option for Meta."""
        layers = read_layout()
        shifted = {text: Key(code, FLAGS["shift"]) for text, code in layers["shift"].items()}
        return shifted | {text: Key(code) for text, code in layers[""].items()}


def read_layout() -> dict[str, dict[str, int]]:
    command = [sys.executable, "-I", "-S", layout.__file__]
    try:
        return dict(json.loads(subprocess.check_output(command, input=b"", timeout=5)))
    except subprocess.SubprocessError as cause:
        raise Unavailable("The keyboard layout could not be read. Select another.") from cause
