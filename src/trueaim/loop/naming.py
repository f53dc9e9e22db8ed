"""What the accessibility tree adds to clicks and typing. None of it is needed, or ever an error."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event
from typing import Any

from trueaim.aim import controls
from trueaim.aim.geometry import Point, Rect
from trueaim.aim.pixels import Screen
from trueaim.loop.call import Call
from trueaim.loop.inspector import collect
from trueaim.system.tree import PASSWORD, Element, Tree

GLANCE_SECS = 0.04
"""As long as the wait for hover effects, which it overlaps."""
SURVEY_AFTER_SECS = 0.15
"""By then most clicks have been proven, and need no survey."""
READ_BACK_SECS = 0.6
"""Chromium tells its tree of a change some tenths of a second late."""
MOST_SHAPES = 6
_UNSPOKEN = ("editable", "multi-line")


def describe(call: Call, element: Element) -> str:
    name = f" {call.quote(element.name)}" if element.name else ""
    return ", ".join((element.role + name, *(s for s in element.states if s not in _UNSPOKEN)))


def as_facts(element: Element) -> dict[str, Any]:
    return {"role": element.role, "name": element.name[:200], "states": list(element.states)}


def glance(call: Call, point: Point) -> Callable[[], Element | None]:
    """Starts finding the control at a point. Call the result once the pointer is there."""
    system, deadline = call.session.backend.system, time.monotonic() + GLANCE_SECS

    def find(tree: Tree) -> Element | None:
        window = system.at(point)
        return tree.at(window, point) if window else None

    answer = call.session.inspector.offer(find)
    if answer and call.session.hands.position() == point:
        # There will be no hover wait, and none may come between the last check and the press.
        collect(answer, deadline)
    return lambda: collect(answer, deadline)


def tell_under(call: Call, element: Element | None, verb: str) -> None:
    if element:
        call.result.facts["control"] = as_facts(element)
        call.say(f"The pointer {verb} on {describe(call, element)}.")


@contextmanager
def survey(
    call: Call, point: Point, screen: Screen, within: Rect
) -> Iterator[Callable[[], list[Element]]]:
    """Identifies the shapes round a press while its effect is awaited, in case it missed.

    Each is hit-tested, because a search of a long page would stall the application.
    """
    system, over = call.session.backend.system, Event()
    found: dict[Rect, Element] = {}
    around = point.around(*controls.SEARCH).clip(call.session.display_at(point))

    def find(tree: Tree) -> None:
        if over.wait(SURVEY_AFTER_SECS) or not (window := system.at(point)):
            return
        for shape in controls.nearest(screen.crop(around), point, within)[:MOST_SHAPES]:
            spot = shape.box.clip(within).centre
            if (
                not over.is_set()
                and system.at(spot) == window
                and (element := tree.at(window, spot))
            ):
                found[element.area] = element

    call.session.inspector.offer(find)
    try:
        yield lambda: list(found.values())
    finally:
        over.set()


def read_back(call: Call, text: str) -> None:
    """Says whether the focused field holds what was just typed, where that can be known."""
    session, system = call.session, call.session.backend.system
    focused, deadline = system.focused(), time.monotonic() + READ_BACK_SECS
    if "\t" in text or focused != session.focus.expected:
        return

    def find(tree: Tree) -> Element | None:
        window = next((window for window in system.layers() if window.id == focused), None)
        return tree.focused(window) if window else None

    field = collect(session.inspector.offer(find), time.monotonic() + 0.25)
    if field and field.role == PASSWORD:
        call.say("It is a password field, so it was not read back.")
        return
    # Enter may have sent the field's contents off.
    if not field or ("\n" in text and "multi-line" not in field.states):
        return
    while field and _holds(field, text) is False and time.monotonic() < deadline:
        time.sleep(0.03)
        field = collect(session.inspector.offer(find), deadline + 0.1)
    matches = _holds(field, text) if field else None
    # If nothing changed, a match is text that was there already.
    if not field or matches is None or (matches and call.result.verdict == "unchanged"):
        return
    call.result.facts["text_matches"] = matches
    if matches:
        call.say("Read back: the field's text matches.")
    else:
        length = len(field.value or "")
        call.say(f"Read back: the field's text ({length} characters) does not match. Check it.")


def _holds(field: Element, text: str) -> bool | None:
    # U+FFFC stands for text that a child holds.
    if field.value is None or "\ufffc" in field.value:
        return None
    value, text = (words.replace("\xa0", " ") for words in (field.value, text))
    if field.caret is None or field.caret < 0:
        return text in value
    return value[: field.caret].endswith(text)
