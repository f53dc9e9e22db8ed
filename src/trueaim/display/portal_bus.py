"""D-Bus calls that have a deadline, and errors that name who failed."""

import os
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, Properties, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from trueaim.display.wayland import PATIENCE_SECS, runtime_folder
from trueaim.errors import Unavailable


class Declined(Unavailable):
    """The service answered, with an error."""


class Bus:
    """For one thread at a time. It is the session's bus, unless given an `address`."""

    def __init__(self, address: str | None = None) -> None:
        address = address or os.environ.get("DBUS_SESSION_BUS_ADDRESS")
        try:
            self.connection = open_dbus_connection(
                address or f"unix:path={runtime_folder()}/bus", enable_fds=True
            )
        except (OSError, ValueError, RuntimeError) as cause:
            raise Unavailable(
                "Cannot reach D-Bus, which this desktop needs. "
                "Set DBUS_SESSION_BUS_ADDRESS as it is in the session."
            ) from cause

    def call(
        self,
        to: DBusAddress,
        method: str,
        signature: str | None = None,
        *arguments: Any,
        patience: float = PATIENCE_SECS,
    ) -> Any:
        return self._ask(to, new_method_call(to, method, signature, arguments), patience)

    def read(self, of: DBusAddress, name: str, patience: float = PATIENCE_SECS) -> Any:
        return self._ask(of, Properties(of).get(name), patience)[0][1]

    def close(self) -> None:
        self.connection.close()

    def _ask(self, to: DBusAddress, message: Any, patience: float) -> Any:
        try:
            return unwrap_msg(self.connection.send_and_get_reply(message, timeout=patience))
        except DBusErrorResponse as cause:
            said = cause.data[0] if cause.data else cause.name
            raise Declined(f"{to.interface} failed ({said}). Run `trueaim doctor`.") from cause
        except OSError as cause:
            raise Unavailable(
                f"{to.bus_name} is not answering. Try again once the desktop is back."
            ) from cause
