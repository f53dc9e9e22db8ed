"""Where typing must wait for the application, and which text cannot go as keys at all."""

import re
from typing import NamedTuple

LONGEST_VALUE = 48
"""A run up to this long may be bound for a field that works on it between keys."""
SHORTEST_PROSE = 120
MASK_SECS = 0.025
"""An input mask puts the caret back on a timer, after it has drawn."""
STEP_SECS = 0.1
SUBMIT_SECS = 0.25
"""Suggestions and file dialogs catch up only once the keys have paused."""


class Stop(NamedTuple):
    quiet_secs: float
    """How long the screen must be still, once it has shown the keys so far."""
    leaves_field: bool = False


def stops(text: str) -> dict[int, Stop]:
    """By the number of characters before each. Prose goes in bursts, and waits only at its end."""
    found: dict[int, Stop] = {}
    prose = len(text) >= SHORTEST_PROSE and "\t" not in text
    for run in re.finditer(r"[^\n\t]+", text):
        start, end = run.span()
        if start and not prose:
            found[start] = Stop(MASK_SECS)
        if not prose and len(run[0]) <= LONGEST_VALUE:
            masked = re.search(r"\d", run[0]) or run[0].isupper()
            found |= dict.fromkeys(range(start + 1, end), Stop(MASK_SECS if masked else 0))
        last = not text[end:].strip("\n\t")
        if end < len(text) and (last or not prose):
            submits = last or (text[end] == "\n" and len(text) < SHORTEST_PROSE)
            found[end] = Stop(SUBMIT_SECS if submits else STEP_SECS, leaves_field=True)
    return found


def needs_one_paste(text: str) -> bool:
    """At an Enter, an editor adds indents and brackets."""
    table = re.search(r"\S *\t", text) and not re.search(r"\n +\S|[{:]\n\t", text)
    return not table and bool(re.search(r"\n[ \t]+\S|[{\[(]\n.|>\n<", text))


def correctable(text: str) -> list[tuple[int, int]]:
    """The start and end of each part that has to be pasted into a sheet. Tabs and Enters move
    between cells, so they stay keys. Nothing corrects a number."""
    parts = re.finditer(r"[^\n\t]+", text)
    return [part.span() for part in parts if not re.fullmatch(r"\d+([.,]\d+)?", part[0])]
