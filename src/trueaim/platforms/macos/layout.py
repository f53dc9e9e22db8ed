"""Prints which key gives each character on the live keyboard layout.

This runs as a program of its own, because macOS kills a process that asks from any thread but its
main one. It imports nothing of ours, to start quickly.
"""

import ctypes
import json
from ctypes import c_uint8, c_uint16, c_uint32, c_ulong, c_void_p
from typing import Any

_CARBON = "/System/Library/Frameworks/Carbon.framework/Carbon"
# Carbon's modifier bits, shifted right by eight as UCKeyTranslate takes them.
LAYERS = {"": 0, "shift": 0x2, "alt": 0x8, "shift alt": 0xA, "meta": 0x1}
_MAIN_BLOCK = range(0x33)
"""Not the keypad, whose digits and signs mean other things in shortcuts."""
_JAPANESE_KEYS = (0x5D, 0x5E)
_KEY_DOWN, _KEEP_DEAD_KEYS = 0, 0
"""A dead key then gives nothing, and so is never taken for the accent that it shows."""


def read_layers(carbon: Any, layout_property: c_void_p) -> dict[str, dict[str, int]]:
    for function in (
        carbon.TISCopyCurrentKeyboardLayoutInputSource,
        carbon.TISGetInputSourceProperty,
        carbon.CFDataGetBytePtr,
    ):
        function.restype = c_void_p
    carbon.LMGetKbdType.restype = c_uint8
    source = c_void_p(carbon.TISCopyCurrentKeyboardLayoutInputSource())
    data = c_void_p(carbon.TISGetInputSourceProperty(source, layout_property))
    layout, keyboard = c_void_p(carbon.CFDataGetBytePtr(data)), carbon.LMGetKbdType()

    def character(code: int, modifiers: int) -> str:
        length, units = c_ulong(), (c_uint16 * 4)()
        carbon.UCKeyTranslate(
            *(layout, code, _KEY_DOWN, modifiers, keyboard, _KEEP_DEAD_KEYS),
            *(ctypes.pointer(c_uint32()), c_ulong(len(units)), ctypes.pointer(length), units),
        )
        return bytes(units)[: 2 * length.value].decode("utf-16-le", "replace")

    return {
        name: {character(code, modifiers): code for code in (*_JAPANESE_KEYS, *_MAIN_BLOCK)}
        for name, modifiers in LAYERS.items()
    }


if __name__ == "__main__":
    library = ctypes.CDLL(_CARBON)
    key = c_void_p.in_dll(library, "kTISPropertyUnicodeKeyLayoutData")
    print(json.dumps(read_layers(library, key)))
