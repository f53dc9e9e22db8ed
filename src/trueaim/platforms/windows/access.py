"""Where Windows shuts us out: the secure desktop, and programs with more privilege than ours."""

import ctypes
import os
import struct
from contextlib import ExitStack
from ctypes.wintypes import DWORD, HANDLE

from trueaim.errors import Reason, Refused
from trueaim.platforms.windows.win32 import Win32

_DESKTOP_READOBJECTS, _UOI_NAME = 0x1, 2
_CURRENT_SESSION, _SESSION_INFO_EX = 0xFFFFFFFF, 25
_DISCONNECTED, _SESSION_LOCKED = 4, 0
_TOKEN_QUERY, _TOKEN_INTEGRITY_LEVEL = 0x8, 25
_HIGH_INTEGRITY = 0x3000


def shut_out(api: Win32) -> bool:
    return _on_another_desktop(api) or _session_locked(api)


def need_reach(api: Win32, window: int | None) -> None:
    """Windows drops input to a more privileged program, and `SendInput` does not say so."""
    if window and _integrity(api, api.pid(window)) > _integrity(api, os.getpid()):
        raise Refused(
            Reason.ELEVATED,
            "That window runs as administrator or as another user, so Windows blocks our input. "
            "Ask the user to do this step, or to start trueaim as administrator.",
        )


def _on_another_desktop(api: Win32) -> bool:
    """Administrator prompts and the password screen have a desktop of their own."""
    shown = api.OpenInputDesktop(0, False, _DESKTOP_READOBJECTS)
    if not shown:
        return True
    try:
        return _name(api, shown) != _name(api, api.GetThreadDesktop(api.GetCurrentThreadId()))
    finally:
        api.CloseDesktop(shown)


def _name(api: Win32, desktop: int) -> str:
    name = ctypes.create_unicode_buffer(256)
    api.GetUserObjectInformationW(desktop, _UOI_NAME, name, ctypes.sizeof(name), None)
    return name.value


def _session_locked(api: Win32) -> bool:
    """The picture that covers a locked screen is drawn on the ordinary desktop."""
    info, size = ctypes.c_void_p(), DWORD()
    if not api.WTSQuerySessionInformationW(
        None, _CURRENT_SESSION, _SESSION_INFO_EX, ctypes.pointer(info), ctypes.pointer(size)
    ):
        return False
    # WTSINFOEXW: the level, padding and the session's id come first.
    state, flags = struct.unpack("=12xii", ctypes.string_at(info, 20))
    api.WTSFreeMemory(info)
    return bool(state == _DISCONNECTED or flags == _SESSION_LOCKED)


def _integrity(api: Win32, pid: int) -> int:
    """A process that we may not even ask counts as an administrator's."""
    token, size, label = HANDLE(), DWORD(), ctypes.create_string_buffer(128)
    with api.process(pid) as process, ExitStack() as stack:
        if not (process and api.OpenProcessToken(process, _TOKEN_QUERY, ctypes.pointer(token))):
            return _HIGH_INTEGRITY
        stack.callback(api.CloseHandle, token)
        if not api.GetTokenInformation(
            token, _TOKEN_INTEGRITY_LEVEL, label, len(label), ctypes.pointer(size)
        ):
            return _HIGH_INTEGRITY
    # The label points to the identifier S-1-16-<level>, whose level follows an 8-byte head.
    identifier = ctypes.string_at(ctypes.c_void_p.from_buffer(label), 12)
    return int.from_bytes(identifier[8:], "little")
