"""GNOME and KDE: only the lock screen. The portals tell nothing of windows or the focus."""

from jeepney import DBusAddress, new_method_call

from trueaim.platforms.shared.dbus import Bus
from trueaim.system import System

_SAVERS = ("org.gnome.ScreenSaver", "org.freedesktop.ScreenSaver")


class PortalSystem(System):
    def __init__(self, bus: Bus) -> None:
        self._bus = bus

    def locked(self) -> bool:
        savers = (DBusAddress("/" + name.replace(".", "/"), name, name) for name in _SAVERS)
        return any(self._bus.ask(*(new_method_call(saver, "GetActive") for saver in savers)))
