from contextlib import ExitStack, closing

from trueaim.backends.guarded import GuardedInput
from trueaim.capture.x11 import X11Capture
from trueaim.display.x11 import Connection
from trueaim.guard import Guard
from trueaim.input.x11 import X11Input, rescue
from trueaim.loop.backend import Backend
from trueaim.system.x11 import X11System


def open_backend(display: str | None = None) -> Backend:
    with ExitStack() as stack:
        link = stack.enter_context(closing(Connection(display)))
        guard = stack.enter_context(closing(Guard(rescue, link.name)))
        with link.alive():
            capture = stack.enter_context(closing(X11Capture(link)))
            device = GuardedInput(X11Input(link, guard), guard)
            system = stack.enter_context(closing(X11System(link)))
        name = f"X11 on {link.name}"
        return Backend(name, capture, device, system, stack.pop_all().close, system.open_tree)
