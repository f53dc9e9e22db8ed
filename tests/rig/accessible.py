"""A desk with a session bus of its own, on which applications describe their controls."""

import tempfile
from pathlib import Path

from tests.rig.desk import Desk, eventually


class AccessibleDesk(Desk):
    def __init__(self, *size):
        super().__init__(*size)
        self._runtime = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        bus = Path(self._runtime.name, "bus")
        for name in ("NO_AT_BRIDGE", "AT_SPI_BUS_ADDRESS"):
            self.env.pop(name, None)
        self.env |= {
            "XDG_RUNTIME_DIR": self._runtime.name,
            "XDG_CONFIG_HOME": self._runtime.name,
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={bus}",
            "ACCESSIBILITY_ENABLED": "1",
            "GNOME_ACCESSIBILITY": "1",
            "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1",
            "GSETTINGS_BACKEND": "memory",
            "GTK_USE_PORTAL": "0",
            "GIO_USE_VFS": "local",
        }
        self.spawn("dbus-daemon", "--session", "--nofork", f"--address=unix:path={bus}")
        eventually(bus.exists)

    def use_xfwm(self):
        """With its compositor, under which applications draw shadows of their own."""
        self.stop(self._children[0])
        self.env["XDG_CURRENT_DESKTOP"] = "XFCE"
        self.spawn("xfwm4", "--compositor=on", "--sm-client-disable")
        eventually(lambda: "_GTK_FRAME_EXTENTS" in self.run("xprop", "-root", "_NET_SUPPORTED"))
        eventually(lambda: "0x" in self.run("xprop", "-root", "_NET_ACTIVE_WINDOW"))

    def close(self):
        super().close()
        self._runtime.cleanup()
