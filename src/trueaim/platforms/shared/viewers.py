"""Programs that show another machine. Most pass it a key's place, and not the character."""

import re

from trueaim.errors import Reason, Refused

VIEWERS = re.compile(
    r"vnc|rdp|remmina|rdesktop|remote.?(viewer|desktop)|virt-|virtualbox|vmware|qemu|xephyr|citrix"
    r"|gnome.boxes|parallels|^utm$|screen sharing|^windows app$",
    re.IGNORECASE,
)


def need_characters(program: str) -> None:
    """Call before typing a character that has no key of its own."""
    if VIEWERS.search(program):
        raise Refused(
            Reason.UNTYPABLE,
            "This program passes keys on to another machine, and some of that text has no key "
            "here, so none was sent. Set the clipboard and paste instead.",
        )
