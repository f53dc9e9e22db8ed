"""Mends a clash between Wine and Tk, in each Python that scripts/test-wine starts.

For every Unicode character, Tk posts itself a press of the key that the message's scan code names.
Windows leaves that code empty; Wine puts the character there, so `H` would arrive as `Hh`. This
drops those presses, which are the only ones with no scan code. Notepad's tests run without it.
"""

import ctypes
from ctypes.wintypes import MSG, WPARAM

WH_GETMESSAGE, WM_KEYDOWN, WM_NULL = 3, 0x100, 0


@ctypes.WINFUNCTYPE(ctypes.c_ssize_t, ctypes.c_int, WPARAM, ctypes.POINTER(MSG))
def drop_echo(_code, _removed, message):
    if message[0].message == WM_KEYDOWN and not message[0].lParam >> 16:
        message[0].message = WM_NULL
    return 0


thread = ctypes.windll.kernel32.GetCurrentThreadId()
ctypes.windll.user32.SetWindowsHookExW(WH_GETMESSAGE, drop_echo, None, thread)
