from collections.abc import Sequence

from trueaim.backend import Backend
from trueaim.input import Button
from trueaim.platforms.macos.capture import MacCapture
from trueaim.platforms.macos.frameworks import Mac
from trueaim.platforms.macos.input import MacInput
from trueaim.platforms.macos.permissions import need_permissions
from trueaim.platforms.macos.presence import Presence
from trueaim.platforms.macos.system import MacSystem
from trueaim.platforms.shared import native
from trueaim.system.tree import Tree


def open_backend() -> Backend:
    return native.complete(_open_parts(), rescue)


def rescue(buttons: Sequence[Button] = (), keys: Sequence[str] = (), **_: object) -> None:
    native.release(MacInput(Mac()), buttons, keys)


def _open_parts() -> Backend:
    mac = Mac()
    need_permissions()
    capture, presence = MacCapture(mac), Presence(mac)
    system = MacSystem(mac, presence.touches)

    def close() -> None:
        presence.close()
        capture.close()

    return Backend("macOS", capture, MacInput(mac, system.focused_app), system, close, _open_tree)


def _open_tree() -> Tree:
    from trueaim.platforms.macos.tree import Xa11yTree

    return Xa11yTree()
