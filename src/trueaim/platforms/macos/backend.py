from collections.abc import Sequence

from trueaim.backend import Backend
from trueaim.input import Button
from trueaim.platforms.macos.capture import MacCapture
from trueaim.platforms.macos.frameworks import Mac
from trueaim.platforms.macos.input import MacInput
from trueaim.platforms.macos.presence import Presence
from trueaim.platforms.macos.system import MacSystem
from trueaim.platforms.shared import native


def open_backend() -> Backend:
    return native.complete(_open_parts(), rescue)


def rescue(buttons: Sequence[Button] = (), keys: Sequence[str] = (), **_: object) -> None:
    native.release(_open_parts(), buttons, keys)


def _open_parts() -> Backend:
    mac = Mac()
    capture, device, presence = MacCapture(mac), MacInput(mac), Presence(mac)
    return Backend("macOS", capture, device, MacSystem(mac, presence.touches), presence.close)
