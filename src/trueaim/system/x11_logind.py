"""X11: the lock of a desktop that draws its own lock screen, as GNOME does, and tells logind."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

_SESSION = ("org.freedesktop.login1", "/org/freedesktop/login1/session/auto")
_INTERFACE = "org.freedesktop.login1.Session"


class LoginSession:
    """Answers only for the display of this user's graphical session."""

    def __init__(self, display: str) -> None:
        self._bus: Any = None
        if not (os.environ.get("DBUS_SYSTEM_BUS_ADDRESS") or Path("/run/systemd/seats").exists()):
            return
        from trueaim.system import bus

        self._question = bus.get(*_SESSION, _INTERFACE, "LockedHint")
        with suppress(*bus.FAILURES):
            self._bus = bus.Bus("SYSTEM", 0.2)
            kind, own = self._bus.ask(
                *(bus.get(*_SESSION, _INTERFACE, n) for n in ("Type", "Display"))
            )
            # GDM leaves Display empty.
            own = own or (os.environ.get("DISPLAY", "") if kind == "x11" else "")
            if own.partition(".")[0] == display.partition(".")[0]:
                return
        self.close()

    def locked(self) -> bool:
        with suppress(OSError):
            return bool(self._bus and self._bus.ask(self._question)[0])
        return False

    def close(self) -> None:
        connection, self._bus = self._bus, None
        if connection:
            connection.close()
