"""The records that `SendInput` takes."""

import ctypes
from ctypes.wintypes import DWORD, LONG, WORD, WPARAM

from trueaim.errors import Unavailable
from trueaim.platforms.windows.win32 import SECURE_DESKTOP, Win32

_MOUSE, _KEYBOARD = 0, 1


class _Mouse(ctypes.Structure):
    _fields_ = (
        ("x", LONG),
        ("y", LONG),
        ("data", LONG),
        ("flags", DWORD),
        ("time", DWORD),
        ("extra", WPARAM),
    )


class _Key(ctypes.Structure):
    _fields_ = (
        ("code", WORD),
        ("scan", WORD),
        ("flags", DWORD),
        ("time", DWORD),
        ("extra", WPARAM),
    )


class _Body(ctypes.Union):
    _fields_ = (("mouse", _Mouse), ("key", _Key))


class Event(ctypes.Structure):
    _fields_ = (("kind", DWORD), ("body", _Body))


def mouse_event(flags: int, data: int = 0, x: int = 0, y: int = 0) -> Event:
    return Event(_MOUSE, _Body(mouse=_Mouse(x, y, data, flags)))


def key_event(code: int, scan: int, flags: int) -> Event:
    return Event(_KEYBOARD, _Body(key=_Key(code, scan, flags)))


def send(api: Win32, *events: Event) -> None:
    """No other input can come between the events of one call."""
    with api.native_pixels():
        sent = api.SendInput(len(events), (Event * len(events))(*events), ctypes.sizeof(Event))
    if sent != len(events):
        raise Unavailable(SECURE_DESKTOP)
