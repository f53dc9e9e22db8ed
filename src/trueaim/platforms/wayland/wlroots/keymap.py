"""The keymap of our own virtual keyboard, which leaves the user's layout and Caps Lock alone.

It is a US keyboard, so that programs which go by a key's place see what they expect. Any other
character borrows the place of a key that is not needed just then: browsers drop keys at places
that they do not know.
"""

from collections.abc import Collection
from typing import NamedTuple

from trueaim.input.keys import RIGHT_HAND
from trueaim.platforms.shared.evdev import NAMED, US, WHITESPACE, XKB_OFFSET
from trueaim.platforms.shared.keysyms import keysym

MASKS = {"shift": 1, "capslock": 2, "ctrl": 4, "alt": 8, "numlock": 16, "meta": 64, "altgr": 128}
MASKS |= {right: MASKS[left] for right, left in RIGHT_HAND.items()}
_REAL_MODIFIERS = ("Shift", "Lock", "Control", "Mod1", "Mod2", "Mod3", "Mod4", "Mod5")


class Stroke(NamedTuple):
    code: int
    shifted: bool = False


_FIXED = {
    **{name: Stroke(code) for name, code in NAMED.items()},
    **{character: Stroke(NAMED[name]) for character, name in WHITESPACE.items()},
    **{pair[level]: Stroke(code, bool(level)) for code, pair in US.items() for level in (0, 1)},
}


def strokes_for(keys: Collection[str], taken: Collection[int] = ()) -> dict[str, Stroke]:
    """How to press each of `keys`, without borrowing the places in `taken`."""
    strokes = {key: _FIXED[key] for key in keys if key in _FIXED}
    used = {stroke.code for stroke in strokes.values()}
    spare = (code for code in reversed(US) if code not in used and code not in taken)
    return strokes | {key: Stroke(next(spare)) for key in dict.fromkeys(keys) if key not in _FIXED}


def borrowed(strokes: dict[str, Stroke]) -> dict[int, str]:
    return {stroke.code: key for key, stroke in strokes.items() if key not in _FIXED}


def keymap(lent: dict[int, str]) -> bytes:
    levels = {code: [keysym(name)] for name, code in NAMED.items()}
    levels |= {code: [keysym(key) for key in lent.get(code, pair)] for code, pair in US.items()}
    levels[NAMED["tab"]].append(0xFE20)  # ISO_Left_Tab, which is what toolkits expect of Shift+Tab.
    codes = (f"<K{code}> = {code + XKB_OFFSET};" for code in levels)
    keys = (
        f"key <K{code}> {{[{', '.join(map(hex, symbols))}]}};" for code, symbols in levels.items()
    )
    modifiers = (
        f"modifier_map {_REAL_MODIFIERS[mask.bit_length() - 1]} {{<K{NAMED[name]}>}};"
        for name, mask in MASKS.items()
    )
    return f"""xkb_keymap {{
        xkb_keycodes "trueaim" {{ minimum = 8; maximum = 255; {" ".join(codes)} }};
        xkb_types "trueaim" {{ include "complete" }};
        xkb_compatibility "trueaim" {{ include "complete" }};
        xkb_symbols "trueaim" {{ {" ".join(keys)} {" ".join(modifiers)} }};
    }};\0""".encode()
