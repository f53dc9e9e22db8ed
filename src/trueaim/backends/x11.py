from contextlib import ExitStack, closing

from trueaim.capture.x11 import X11Capture
from trueaim.display.x11 import Connection
from trueaim.input.x11 import X11Input
from trueaim.loop.backend import Backend
from trueaim.system.x11 import X11System


def open_backend(display: str | None = None) -> Backend:
    with ExitStack() as stack:
        link = stack.enter_context(closing(Connection(display)))
        with link.alive():
            capture = stack.enter_context(closing(X11Capture(link)))
            device, system = X11Input(link), X11System(link)
        return Backend(f"X11 on {link.name}", capture, device, system, stack.pop_all().close)
