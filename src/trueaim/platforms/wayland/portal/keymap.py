"""What the user's keyboard layouts can type. The portal silently drops everything else."""

import ctypes
import mmap
import os
from ctypes import POINTER, byref, c_char_p, c_int, c_uint32, c_void_p
from functools import cache

from trueaim.errors import Unavailable
from trueaim.platforms.shared.evdev import XKB_OFFSET
from trueaim.platforms.wayland.connection import Link, Proxy

_TEXT_V1 = 1
_REACHABLE_LEVELS = 3
"""Plain, Shift and AltGr. Asked for a keysym on any other level, GNOME types the plain one."""


class Keymap:
    """Which layout is active is told only to the focused window, so all of them must agree."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self.keysyms: dict[int, int] = {}
        """The highest level that each keysym has in any layout."""
        self.characters: dict[str, int] = {}
        """The keysym of each character, which for many is not its Unicode one."""
        self.places: dict[str, int] = {}
        """The event code of each character that some layout has without a modifier."""
        self._seat = link.bind("wl_seat")
        self._keyboard: Proxy | None = None
        link.sync()

    def refresh(self) -> None:
        """Call once the seat has a keyboard, which may be ours alone."""
        with self._link.lock:
            if self._keyboard is None:
                self._keyboard = self._link.new("wl_keyboard")
                self._keyboard.handlers["keymap"] = self._on_keymap
                self._seat.send("get_keyboard", self._keyboard)
            self._link.sync()

    def _on_keymap(self, _format: int, descriptor: int, size: int) -> None:
        with os.fdopen(descriptor), mmap.mmap(descriptor, size, mmap.MAP_PRIVATE) as text:  # type: ignore[attr-defined, unused-ignore]
            self.keysyms, self.characters, self.places = read_keymap(text[:])


def read_keymap(text: bytes) -> tuple[dict[int, int], dict[str, int], dict[str, int]]:
    layouts = _layouts(text)
    reachable = (
        {sym for sym, (_, level) in layout.items() if level < _REACHABLE_LEVELS}
        for layout in layouts
    )
    keysyms = {
        sym: max(layout[sym][1] for layout in layouts) for sym in set.intersection(*reachable)
    }
    # Downwards, so that a character's lowest keysym wins over its twin on the number pad.
    characters = {_character(sym): sym for sym in sorted(keysyms, reverse=True)}
    places = {
        _character(sym): code - XKB_OFFSET
        for layout in reversed(layouts)
        for sym, (code, level) in sorted(layout.items(), reverse=True)
        if level == 0
    }
    return keysyms, characters, places


def _layouts(text: bytes) -> list[dict[int, tuple[int, int]]]:
    """For each layout, the first key and level of each keysym, which is what a compositor picks."""
    xkb = _library()
    context = xkb.xkb_context_new(0)
    keymap = xkb.xkb_keymap_new_from_string(context, text, _TEXT_V1, 0)
    xkb.xkb_context_unref(context)
    if not keymap:
        raise Unavailable("The compositor's keymap cannot be read. Check the keyboard settings.")
    layouts: list[dict[int, tuple[int, int]]] = []
    syms = POINTER(c_uint32)()
    for layout in range(xkb.xkb_keymap_num_layouts(keymap)):
        layouts.append({})
        for code in range(XKB_OFFSET, xkb.xkb_keymap_max_keycode(keymap) + 1):
            for level in range(xkb.xkb_keymap_num_levels_for_key(keymap, code, layout)):
                if xkb.xkb_keymap_key_get_syms_by_level(keymap, code, layout, level, byref(syms)):
                    layouts[-1].setdefault(syms[0], (code, level))
    xkb.xkb_keymap_unref(keymap)
    return layouts


def _character(keysym: int) -> str:
    return chr(_library().xkb_keysym_to_utf32(keysym))


@cache
def _library() -> ctypes.CDLL:
    try:
        xkb = ctypes.CDLL("libxkbcommon.so.0")
    except OSError as cause:
        raise Unavailable(
            "Typing here needs libxkbcommon. On Debian: apt-get install libxkbcommon0"
        ) from cause
    xkb.xkb_context_new.restype = xkb.xkb_keymap_new_from_string.restype = c_void_p
    xkb.xkb_keymap_new_from_string.argtypes = [c_void_p, c_char_p, c_int, c_int]
    xkb.xkb_keymap_num_levels_for_key.argtypes = [c_void_p, c_uint32, c_uint32]
    xkb.xkb_keymap_key_get_syms_by_level.argtypes = [c_void_p, *[c_uint32] * 3, c_void_p]
    for name in ("context_unref", "keymap_unref", "keymap_num_layouts", "keymap_max_keycode"):
        getattr(xkb, f"xkb_{name}").argtypes = [c_void_p]
    return xkb
