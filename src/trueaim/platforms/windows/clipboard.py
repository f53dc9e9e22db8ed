"""Text on the Windows clipboard."""

import ctypes
import time
from collections.abc import Iterator
from contextlib import contextmanager

from trueaim.errors import Reason, Refused
from trueaim.platforms.windows.win32 import Win32

_UNICODE_TEXT, _MOVEABLE, _MESSAGE_ONLY = 13, 0x2, -3
TRIES, RETRY_SECS = 50, 0.01
_BUSY = "Another program is holding the clipboard. Try again."


def read(api: Win32) -> str:
    with _opened(api):
        block = api.GetClipboardData(_UNICODE_TEXT)
        if not block or not (address := api.GlobalLock(block)):
            return ""
        raw = ctypes.string_at(address, api.GlobalSize(block))
        api.GlobalUnlock(block)
    return raw.decode("utf-16-le", "replace").partition("\0")[0].replace("\r\n", "\n")


def write(api: Win32, text: str) -> None:
    raw = f"{text}\0".replace("\r\n", "\n").replace("\n", "\r\n").encode("utf-16-le")
    with _opened(api):
        block = api.GlobalAlloc(_MOVEABLE, len(raw))
        ctypes.memmove(api.GlobalLock(block), raw, len(raw))
        api.GlobalUnlock(block)
        if not (api.EmptyClipboard() and api.SetClipboardData(_UNICODE_TEXT, block)):
            api.GlobalFree(block)
            raise Refused(Reason.NOT_RESPONDING, _BUSY)


@contextmanager
def _opened(api: Win32) -> Iterator[None]:
    """A write needs a window to own it. Clipboard managers hold it briefly after each change."""
    owner = api.CreateWindowExW(0, "STATIC", None, 0, 0, 0, 0, 0, _MESSAGE_ONLY, None, None, None)
    try:
        for _ in range(TRIES):
            if api.OpenClipboard(owner):
                break
            time.sleep(RETRY_SECS)
        else:
            raise Refused(Reason.NOT_RESPONDING, _BUSY)
        try:
            yield
        finally:
            api.CloseClipboard()
    finally:
        api.DestroyWindow(owner)
