"""Checks, through the accessibility tree, that a control holds what we put in it."""

import re
import time
from collections.abc import Callable
from contextlib import suppress

from trueaim.errors import Refused, Unsupported
from trueaim.input.matching import Match, compare
from trueaim.loop.accessibility import collect
from trueaim.loop.call import Call
from trueaim.system import Window
from trueaim.system.tree import PASSWORD, Element, Place, Tree

Read = Callable[[], Element | None]
Holds = Callable[[Element], Match | None]
RELAY_PIXELS = 30
"""A code editor takes keys through a hidden text area, a line high, which holds only the last."""
TYPING_LAG_SECS, SETTING_LAG_SECS = 0.6, 1.0
"""Chromium tells its tree of a change some tenths of a second late."""


def focused_control(call: Call) -> Element | None:
    system, focused = call.session.backend.system, call.session.focus.expected

    def find(tree: Tree) -> Element | None:
        window = next((window for window in system.layers() if window.id == focused), None)
        return tree.focused(window) if window else None

    return collect(call.session.accessibility.offer(find), time.monotonic() + 0.25)


def may_hold_lines(call: Call) -> bool:
    field = focused_control(call)
    return field is None or "multi-line" in field.states


def caret_place(call: Call) -> Place | None:
    system = call.session.backend.system
    focused = system.focused()
    if window := next((window for window in system.layers() if window.id == focused), None):
        with suppress(Unsupported):
            return call.session.accessibility.ask(lambda tree: tree.caret_place(window))
    return None


def went_wrong(call: Call, text: str) -> bool:
    """Whether the field is known not to hold the text typed so far."""
    _, match = _await(call, lambda: focused_control(call), _holds(text), TYPING_LAG_SECS)
    if match == "wrong":
        call.result.facts["text_matches"] = False
    return match == "wrong"


def went_right(call: Call, text: str) -> bool:
    """Whether the field is known to hold pasted text."""
    field = focused_control(call)
    return bool(field and _holds(text, pasted=True)(field) in ("exact", "formatted"))


def typed(call: Call, text: str) -> None:
    if call.result.facts.get("pasted") and text.endswith("\n"):
        call.say("It went in as a paste, so Enter was not pressed.")
    # An Enter may have closed the dialog, and the field that has the focus now is another.
    last = call.session.last_input
    if last and call.session.backend.system.focused() == last.window:
        holds = _holds(text, pasted="pasted" in call.result.facts)
        field, match = _await(call, lambda: focused_control(call), holds, TYPING_LAG_SECS)
        # If nothing changed, a match is text that was there already.
        if match in ("wrong", None) or call.result.verdict != "unchanged":
            _report(call, "the field's text", field, match)


def value_set(call: Call, window: Window, element: Element, value: str) -> None:
    def holds(now: Element) -> Match | None:
        if now.value is None:
            return None
        if now.role in ("slider", "spin button"):
            with suppress(ValueError):
                return "exact" if float(now.value) == float(value) else "wrong"
        return "exact" if now.value == value else "wrong"

    def read() -> Element | None:
        return call.session.accessibility.ask(lambda tree: tree.refresh(window, element))

    _report(call, "the value", *_await(call, read, holds, SETTING_LAG_SECS))


def _holds(text: str, *, pasted: bool = False) -> Holds:
    def holds(field: Element) -> Match | None:
        multi_line = "multi-line" in field.states
        # Only what follows the last key that may have left the field, or sent its contents off.
        tail = text if pasted else re.split("\t" if multi_line else "[\n\t]", text)[-1]
        if not tail or field.value is None or "editable" not in field.states:
            return None
        match = compare(tail, field.value, field.caret, multi_line=multi_line)
        relay = multi_line and field.area.height <= RELAY_PIXELS and len(field.value) < len(tail)
        return None if relay else match

    return holds


def _await(
    call: Call, read: Read, holds: Holds, seconds: float
) -> tuple[Element | None, Match | None]:
    field = match = None

    def caught_up() -> bool:
        nonlocal field, match
        match = holds(field) if (field := read()) else None
        return match != "wrong"

    try:
        call.session.clock.wait_for(caught_up, seconds, every=0.03)
    except Refused:  # The input has been sent, so its result must stand.
        return None, None
    return field, match


def _report(call: Call, subject: str, field: Element | None, match: Match | None) -> None:
    if field and field.role == PASSWORD:
        call.say("It is a password field, so it was not read back.")
    elif field and match:
        call.result.facts["text_matches"] = match != "wrong"
        words = {
            "exact": "matches",
            "formatted": "matches, but the field has formatted or completed it",
            "wrong": f"({len(field.value or '')} characters) does not match. Check it",
        }
        call.say(f"Read back: {subject} {words[match]}.")
