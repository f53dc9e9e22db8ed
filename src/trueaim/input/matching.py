"""Whether a field holds what was typed, allowing for what fields rightly do to it."""

import re
from typing import Literal

Match = Literal["exact", "formatted", "wrong"]


def compare(typed: str, value: str, caret: int | None, *, multi_line: bool) -> Match | None:
    """None where the field cannot tell."""
    if "\ufffc" in value:  # It stands for text that a child holds.
        return None
    typed, value = (words.replace("\xa0", " ") for words in (typed, value))
    caret = caret if caret is not None and caret >= 0 else None
    if typed in value if caret is None else value[:caret].endswith(typed):
        return "exact"
    if multi_line:
        # Enter sends a chat's message off, and a code editor's field is a relay that it empties.
        return None if value in ("", typed.rpartition("\n")[2]) else "wrong"
    if value == typed[-1] and len(typed) > 3 and typed.isalnum():
        return None  # A row of boxes, one for each character of a code.
    # The text may have been completed, or may follow a prefix of the field's own.
    formatted = _opens(value, typed) or _opens(value[:caret][::-1], typed[::-1])
    return "formatted" if formatted else "wrong"


def _opens(value: str, typed: str) -> bool:
    """A field may change case, add or swap separators, and drop spaces. It may drop no sign."""
    held = re.findall(r"([\W_]*)([^\W_]|$)", value.casefold())
    wanted = re.findall(r"([\W_]*)([^\W_]|$)", typed.casefold())
    return len(held) >= len(wanted) and all(
        letter in ("", has) and len(gap) >= len(signs.replace(" ", ""))
        for (signs, letter), (gap, has) in zip(wanted, held, strict=False)
    )
