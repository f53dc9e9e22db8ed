"""Checks, through the accessibility tree, that a control holds what we put in it."""

import time
from collections.abc import Callable
from contextlib import suppress

from trueaim.errors import Refused
from trueaim.loop.accessibility import collect
from trueaim.loop.call import Call
from trueaim.system import Window
from trueaim.system.tree import PASSWORD, Element, Tree

Read = Callable[[], Element | None]
TYPING_LAG_SECS, SETTING_LAG_SECS = 0.6, 1.0
"""Chromium tells its tree of a change some tenths of a second late."""


def focused_control(call: Call) -> Element | None:
    system, focused = call.session.backend.system, call.session.focus.expected

    def find(tree: Tree) -> Element | None:
        window = next((window for window in system.layers() if window.id == focused), None)
        return tree.focused(window) if window else None

    return collect(call.session.accessibility.offer(find), time.monotonic() + 0.25)


def typed(call: Call, text: str) -> None:
    session, system = call.session, call.session.backend.system
    focused = system.focused()
    if "\t" in text or focused != session.focus.expected:
        return

    def holds(field: Element) -> bool | None:
        # Enter may have sent the field's contents off. U+FFFC stands for text that a child holds.
        sent_off = "\n" in text and "multi-line" not in field.states
        if sent_off or field.value is None or "\ufffc" in field.value:
            return None
        value, wanted = (words.replace("\xa0", " ") for words in (field.value, text))
        known = field.caret is not None and field.caret >= 0
        matches = value[: field.caret].endswith(wanted) if known else wanted in value
        # If nothing changed, a match is text that was there already.
        return None if matches and call.result.verdict == "unchanged" else matches

    _report(call, "the field's text", lambda: focused_control(call), holds, TYPING_LAG_SECS)


def value_set(call: Call, window: Window, element: Element, value: str) -> None:
    def holds(now: Element) -> bool | None:
        if now.value is not None and now.role in ("slider", "spin button"):
            with suppress(ValueError):
                return float(now.value) == float(value)
        return None if now.value is None else now.value == value

    def read() -> Element | None:
        return call.session.accessibility.ask(lambda tree: tree.refresh(window, element))

    _report(call, "the value", read, holds, SETTING_LAG_SECS)


def _report(
    call: Call, subject: str, read: Read, holds: Callable[[Element], bool | None], seconds: float
) -> None:
    field = None

    def caught_up() -> bool:
        nonlocal field
        return not (field := read()) or holds(field) is not False

    with suppress(Refused):  # The input has been sent, so its result must stand.
        call.session.clock.wait_for(caught_up, seconds, every=0.03)
    if field and field.role == PASSWORD:
        call.say("It is a password field, so it was not read back.")
    elif field and (matches := holds(field)) is not None:
        call.result.facts["text_matches"] = matches
        wrong = f"({len(field.value or '')} characters) does not match. Check it"
        call.say(f"Read back: {subject} {'matches' if matches else wrong}.")
