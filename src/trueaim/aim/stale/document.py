"""Whether a window has gone over to another tab or document, whose controls may look the same."""

import re
from collections.abc import Iterable

from trueaim.aim.geometry import Rect

TITLE_LINES = 4
"""The height that a title takes up, in the title bar and on its tab together."""
_UNREAD_COUNT = re.compile(r"\(\d+\)")


def retitled(then: str, now: str) -> bool:
    """A count of unread messages, or a mark for unsaved changes, names no other document."""
    old, new = (re.findall(r"\w+", _UNREAD_COUNT.sub("", title)) for title in (then, now))
    return old != new


def more_than_a_title(changes: Iterable[Rect], line: int) -> bool:
    """A title may tick or flash over a page that stays as it is."""
    rows = {row for box in changes for row in range(box.y, box.bottom)}
    return len(rows) > TITLE_LINES * line
