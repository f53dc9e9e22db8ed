"""Answers one of the portal's consent dialogs, as `allow`, `watch` (no input) or `cancel`.

Fails if there is none yet. Run by the system's Python, which has the AT-SPI bindings.
"""

import sys
import time

import gi

gi.require_version("Atspi", "2.0")
from gi.repository import Atspi  # noqa: E402

CONTROLS = {
    "allow": [("check box", "Allow remote interaction"), ("push button", "Share")],
    "watch": [("push button", "Share")],
    "cancel": [("push button", "Cancel")],
}


def children(node):
    return map(node.get_child_at_index, range(node.get_child_count()))


def below(node):
    for child in children(node):
        yield child
        yield from below(child)


(portal,) = (a for a in children(Atspi.get_desktop(0)) if a.get_name().endswith("portal-gnome"))
controls = [
    next(node for node in below(portal) if node.get_role_name() == role and name in node.get_name())
    for role, name in CONTROLS[sys.argv[1]]
]
for control in controls:
    time.sleep(0.3)
    control.do_action(0)
