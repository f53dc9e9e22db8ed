"""Puts each platform's capture, input and system together, and picks the one for this machine."""

import importlib
import os
import sys

from trueaim.loop.backend import Backend


def open_local() -> Backend:
    # In a Wayland session DISPLAY names XWayland, which reaches only some of the windows.
    wayland = os.environ.get("WAYLAND_DISPLAY") or os.environ.get("XDG_SESSION_TYPE") == "wayland"
    linux = "wayland" if wayland else "x11"
    name = "native" if sys.platform in ("win32", "darwin") else linux
    backend: Backend = importlib.import_module(f"{__name__}.{name}").open_backend()
    return backend
