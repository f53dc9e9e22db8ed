"""Windows: monitors and pixels through GDI.

mss is not used here: it changes the DPI awareness of the whole process, and keeps a device
context that only the thread which opened it may release.

Changes are found by sampling: DXcam and windows-capture, which wrap Desktop Duplication, do not
pass its dirty rectangles on.
"""

import ctypes
import struct
from contextlib import ExitStack
from ctypes.wintypes import DWORD, HANDLE, LPARAM, RECT, WCHAR

import numpy as np

from trueaim.aim.geometry import Monitor, Rect
from trueaim.aim.pixels import Pixels
from trueaim.capture import Capture
from trueaim.errors import Unavailable
from trueaim.platforms.windows.win32 import SECURE_DESKTOP, Win32, callback, to_rect

_PRIMARY = 0x1
# CAPTUREBLT is left out: it makes the cursor flicker, and the compositor includes every layer.
_SRCCOPY = 0x00CC0020


class _MonitorInfo(ctypes.Structure):
    _fields_ = (
        ("size", DWORD),
        ("area", RECT),
        ("work", RECT),
        ("flags", DWORD),
        ("name", WCHAR * 32),
    )


class WindowsCapture(Capture):
    def __init__(self, api: Win32) -> None:
        self._api = api

    def monitors(self) -> list[Monitor]:
        api, found = self._api, []

        def note(handle: int, *_: object) -> bool:
            info = _MonitorInfo(ctypes.sizeof(_MonitorInfo))
            if api.GetMonitorInfoW(handle, ctypes.pointer(info)):
                found.append(Monitor(info.name, to_rect(info.area), bool(info.flags & _PRIMARY)))
            return True

        with api.native_pixels():
            api.EnumDisplayMonitors(None, None, callback(note, HANDLE, HANDLE, HANDLE, LPARAM), 0)
        if not found:
            raise Unavailable(SECURE_DESKTOP)
        return found

    def grab(self, area: Rect) -> Pixels:
        api, bits = self._api, ctypes.c_void_p()
        # BITMAPINFOHEADER. A negative height puts the top row first.
        header = struct.pack("=IiiHH24x", 40, area.width, -area.height, 1, 32)
        with api.native_pixels(), ExitStack() as stack:
            screen = api.GetDC(None)
            stack.callback(api.ReleaseDC, None, screen)
            bitmap = api.CreateDIBSection(screen, header, 0, ctypes.pointer(bits), None, 0)
            stack.callback(api.DeleteObject, bitmap)
            memory = api.CreateCompatibleDC(screen)
            stack.callback(api.DeleteDC, memory)
            if not (
                api.SelectObject(memory, bitmap)
                and api.BitBlt(memory, 0, 0, *area.size, screen, area.x, area.y, _SRCCOPY)
            ):
                raise Unavailable(SECURE_DESKTOP)
            api.GdiFlush()
            pixels = np.empty((area.height, area.width, 4), np.uint8)
            ctypes.memmove(pixels.ctypes.data, bits, pixels.nbytes)
        return pixels
