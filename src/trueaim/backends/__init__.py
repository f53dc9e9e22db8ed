"""Puts each platform's capture, input and system together, and picks the one for this machine."""

import importlib
import os
import sys

from trueaim.loop.backend import Backend


def open_local() -> Backend:
    module = importlib.import_module(f"{__name__}.{_platform()}")
    backend: Backend = module.open_backend()
    return backend


def _platform() -> str:
    # In a Wayland session DISPLAY names XWayland, which reaches only some of the windows.
    wayland = os.environ.get("WAYLAND_DISPLAY") or os.environ.get("XDG_SESSION_TYPE") == "wayland"
    return {"win32": "windows", "darwin": "macos"}.get(
        sys.platform, "wayland" if wayland else "x11"
    )
