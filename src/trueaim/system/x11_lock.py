"""X11: spots a screen locker. The protocol has no word for one, so it is known by its habits."""

from contextlib import suppress
from typing import Any

from Xlib import X, error

from trueaim.aim.geometry import Rect
from trueaim.display.x11 import Connection


def covered_by_locker(link: Connection) -> bool:
    """A locker covers a monitor with an unmanaged window, and takes the keyboard for itself."""
    root = link.root
    # The pointer may be over the locker's dialog, and the corner may be on no monitor.
    tops = {root.query_pointer().child, root.translate_coords(root, 0, 0).child}
    with suppress(error.BadWindow, error.BadDrawable):
        unmanaged = (top for top in tops if top and top.get_attributes().override_redirect)
        return any(_fills_a_monitor(link, top) for top in unmanaged) and _keyboard_taken(link)
    return False


def _fills_a_monitor(link: Connection, window: Any) -> bool:
    size, whole = window.get_geometry(), link.root.get_geometry()
    ask = getattr(link.root, "xrandr_get_monitors", None)
    listed = ask().monitors if ask else []
    monitors = [Rect(m.x, m.y, m.width_in_pixels, m.height_in_pixels) for m in listed]
    area = Rect(size.x, size.y, size.width, size.height)
    return any(map(area.covers, monitors or [Rect(0, 0, whole.width, whole.height)]))


def _keyboard_taken(link: Connection) -> bool:
    """A grab for a hidden window takes nothing. Its way of failing gives the answer."""
    hidden = link.root.create_window(0, 0, 1, 1, 0, 0, X.InputOnly)
    status = hidden.grab_keyboard(False, X.GrabModeAsync, X.GrabModeAsync, X.CurrentTime)
    hidden.destroy()
    return bool(status == X.AlreadyGrabbed)
