from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress

from trueaim.backends.guarded import GuardedInput
from trueaim.capture.macos import MacCapture
from trueaim.display.macos import Mac
from trueaim.errors import Refused
from trueaim.guard import Guard
from trueaim.input import Button
from trueaim.input.macos import MacInput
from trueaim.loop.backend import Backend
from trueaim.system.macos import MacSystem
from trueaim.system.macos_presence import Presence


def open_backend() -> Backend:
    mac = Mac()
    with ExitStack() as stack:
        guard = stack.enter_context(closing(Guard(rescue)))
        presence = stack.enter_context(closing(Presence(mac)))
        device, system = GuardedInput(MacInput(mac), guard), MacSystem(mac, presence.touches)
        return Backend("macOS", MacCapture(mac), device, system, stack.pop_all().close)


def rescue(buttons: Sequence[Button] = (), keys: Sequence[str] = (), **_: object) -> None:
    device = MacInput(Mac())
    for button in buttons:
        device.button(button, False)
    for key in keys:
        with suppress(Refused):  # A key that this layout lacks was never down.
            device.key(key, False)
