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
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={bus}",
            "ACCESSIBILITY_ENABLED": "1",
            "GSETTINGS_BACKEND": "memory",
            "GTK_USE_PORTAL": "0",
            "GIO_USE_VFS": "local",
        }
        self.spawn("dbus-daemon", "--session", "--nofork", f"--address=unix:path={bus}")
        eventually(bus.exists)

    def close(self):
        super().close()
        self._runtime.cleanup()
