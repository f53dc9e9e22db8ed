from contextlib import ExitStack, closing

from trueaim.backend import Backend
from trueaim.input.guard_process import GuardProcess
from trueaim.input.guarded import GuardedInput
from trueaim.platforms.x11.capture import X11Capture
from trueaim.platforms.x11.clipboard import Clipboard
from trueaim.platforms.x11.connection import Connection
from trueaim.platforms.x11.input import X11Input, rescue
from trueaim.platforms.x11.system import X11System
from trueaim.platforms.x11.wire import frozen
from trueaim.system.host import server_number


def open_backend(display: str | None = None) -> Backend:
    with ExitStack() as stack:
        link = stack.enter_context(closing(Connection(display)))
        guard = stack.enter_context(closing(GuardProcess(rescue, link.name)))
        stack.callback(lambda: guard.abandon() if frozen(link.name) else None)
        with link.alive():
            capture = stack.enter_context(closing(X11Capture(link)))
            clipboard = stack.enter_context(closing(Clipboard(link.name)))
            device = GuardedInput(X11Input(link, guard, clipboard), guard)
            system = stack.enter_context(closing(X11System(link, clipboard)))
        server = "x11" + server_number(link.name)
        name = f"X11 on {link.name}"
        return Backend(
            name, capture, device, system, stack.pop_all().close, system.open_tree, server
        )
