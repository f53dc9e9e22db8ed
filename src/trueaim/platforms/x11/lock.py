"""X11: spots a screen locker. The protocol has no word for one, so it is known by its habits."""

from contextlib import suppress

from Xlib import X, error

from trueaim.platforms.x11.connection import Connection


def covered_by_locker(link: Connection) -> bool:
    """A locker covers a monitor with an unmanaged window, and takes the keyboard for itself."""
    root = link.root
    # The pointer may be over the locker's dialog, and the corner may be on no monitor.
    tops = {root.query_pointer().child, root.translate_coords(root, 0, 0).child}
    with suppress(error.BadWindow, error.BadDrawable):
        unmanaged = (top for top in tops if top and top.get_attributes().override_redirect)
        fills = (link.area(top).covers(one.area) for top in unmanaged for one in link.monitors())
        return any(fills) and _keyboard_taken(link)
    return False


def _keyboard_taken(link: Connection) -> bool:
    """Tries a grab for a hidden window. It always fails, and the error tells us why."""
    hidden = link.root.create_window(0, 0, 1, 1, 0, 0, X.InputOnly)
    status = hidden.grab_keyboard(False, X.GrabModeAsync, X.GrabModeAsync, X.CurrentTime)
    hidden.destroy()
    return bool(status == X.AlreadyGrabbed)
