from collections.abc import Sequence
from contextlib import ExitStack, closing

from trueaim.backends.guarded import GuardedInput
from trueaim.capture.windows import WindowsCapture
from trueaim.display.windows import Win32
from trueaim.guard import Guard
from trueaim.input import Button
from trueaim.input.windows import WindowsInput
from trueaim.loop.backend import Backend
from trueaim.system.windows import WindowsSystem
from trueaim.system.windows_presence import Presence


def open_backend() -> Backend:
    api = Win32()
    with ExitStack() as stack:
        guard = stack.enter_context(closing(Guard(rescue)))
        presence = stack.enter_context(closing(Presence(api)))
        device, system = (
            GuardedInput(WindowsInput(api), guard),
            WindowsSystem(api, presence.touches),
        )
        return Backend("Windows", WindowsCapture(api), device, system, stack.pop_all().close)


def rescue(buttons: Sequence[Button] = (), keys: Sequence[str] = (), **_: object) -> None:
    device = WindowsInput(Win32())
    for button in buttons:
        device.button(button, False)
    for key in keys:
        device.key(key, False)
