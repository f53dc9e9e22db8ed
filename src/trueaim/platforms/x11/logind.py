"""X11: the lock of a desktop that draws its own lock screen, as GNOME does, and tells logind."""

import os
from contextlib import suppress
from pathlib import Path

from jeepney import DBusAddress, Properties

from trueaim.errors import Unavailable
from trueaim.platforms.shared.dbus import Bus

_LOGIND = "org.freedesktop.login1"
_SESSION = Properties(
    DBusAddress("/org/freedesktop/login1/session/auto", _LOGIND, f"{_LOGIND}.Session")
)


class LoginSession:
    """Answers only for the display of this user's graphical session."""

    def __init__(self, display: str) -> None:
        self._bus: Bus | None = None
        if not (os.environ.get("DBUS_SYSTEM_BUS_ADDRESS") or Path("/run/systemd/seats").exists()):
            return
        with suppress(Unavailable):
            self._bus = Bus("SYSTEM", 0.2)
            kind, own = self._bus.ask(_SESSION.get("Type"), _SESSION.get("Display"))
            # GDM leaves Display empty.
            own = own or (os.environ.get("DISPLAY", "") if kind == "x11" else "")
            if own.partition(".")[0] == display.partition(".")[0]:
                return
        self.close()

    def locked(self) -> bool:
        with suppress(Unavailable):
            return bool(self._bus and self._bus.ask(_SESSION.get("LockedHint"))[0])
        return False

    def close(self) -> None:
        connection, self._bus = self._bus, None
        if connection:
            connection.close()
