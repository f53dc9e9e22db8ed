"""GNOME and KDE: only the lock screen. The portals tell nothing of windows or the focus."""

from contextlib import suppress

from jeepney import DBusAddress, message_bus

from trueaim.display.portal_bus import Bus, Declined
from trueaim.system import System

_SAVERS = ("org.gnome.ScreenSaver", "org.freedesktop.ScreenSaver")


class PortalSystem(System):
    def __init__(self, bus: Bus) -> None:
        self._bus = bus

    def locked(self) -> bool:
        for name in _SAVERS:
            saver = DBusAddress("/" + name.replace(".", "/"), name, name)
            with suppress(Declined):
                if self._bus.call(message_bus, "NameHasOwner", "s", name)[0]:
                    return bool(self._bus.call(saver, "GetActive")[0])
        return False
