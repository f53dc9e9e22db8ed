"""wlroots: the lock screen. No protocol tells of one, so we look among the user's processes."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil

from trueaim.platforms.wayland.system import WaylandSystem

_LOCKERS = {b"swaylock", b"hyprlock", b"waylock", b"gtklock"}


class WlrootsSystem(WaylandSystem):
    def locked(self) -> bool:
        return _runs("comm", lambda name: name.strip() in _LOCKERS)


def can_ask_for_the_password() -> bool:
    """Whether some program both draws on Wayland and checks passwords, as a locker must."""
    return _runs("maps", lambda loaded: b"/libpam.so" in loaded and b"/libwayland-client" in loaded)


def _runs(file: str, fits: Callable[[bytes], bool]) -> bool:
    for pid in psutil.pids():
        # Every screenshot asks, and psutil takes several times as long to read each file.
        with suppress(OSError, psutil.Error):
            if fits(Path(f"/proc/{pid}/{file}").read_bytes()):
                process = psutil.Process(pid)
                if (
                    process.uids().real == os.getuid()  # type: ignore[attr-defined, unused-ignore]
                    and process.status() != psutil.STATUS_ZOMBIE
                ):
                    return True
    return False
