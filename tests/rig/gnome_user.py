"""Answers one of the portal's consent dialogs, as `allow`, `watch` (no input) or `cancel`.

Run by the system's Python, which has the AT-SPI bindings.
"""

import sys
import time

import gi

gi.require_version("Atspi", "2.0")
from gi.repository import Atspi, GLib  # noqa: E402

CONTROLS = {
    "allow": [("check box", "Allow remote interaction"), ("push button", "Share")],
    "watch": [("push button", "Share")],
    "cancel": [("push button", "Cancel")],
}


def below(node):
    for child in filter(None, map(node.get_child_at_index, range(node.get_child_count()))):
        if node.get_parent() or child.get_name() == "xdg-desktop-portal-gnome":
            yield child
            yield from below(child)


def find(role, name):
    desktop = Atspi.get_desktop(0)
    desktop.clear_cache()
    try:
        matches = (n for n in below(desktop) if n.get_role_name() == role and name in n.get_name())
        return next(matches, None)
    except GLib.Error:
        return None


for control in CONTROLS[sys.argv[1]]:
    while not (found := find(*control)):
        time.sleep(0.2)
    time.sleep(0.3)
    found.do_action(0)
