"""Names the controls at and near a click, where the accessibility tree knows them."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event
from typing import Any

from trueaim.aim import controls
from trueaim.aim.geometry import Point, Rect
from trueaim.aim.pixels import Screen
from trueaim.loop.accessibility import collect
from trueaim.loop.call import Call
from trueaim.system.tree import Element, Tree

FIND_SECS = 0.04
"""As long as the wait for hover effects, which it overlaps."""
SURVEY_AFTER_SECS = 0.15
"""By then most clicks have been proven, and need no survey."""
MOST_SHAPES = 6
_UNSPOKEN = ("editable", "multi-line")


def describe(call: Call, element: Element) -> str:
    name = f" {call.quote(element.name)}" if element.name else ""
    return ", ".join((element.role + name, *(s for s in element.states if s not in _UNSPOKEN)))


def as_facts(element: Element) -> dict[str, Any]:
    return {"role": element.role, "name": element.name[:200], "states": list(element.states)}


def find_control(call: Call, point: Point) -> Callable[[], Element | None]:
    """Starts finding the control at a point. Call the result once the pointer is there."""
    system, deadline = call.session.backend.system, time.monotonic() + FIND_SECS

    def find(tree: Tree) -> Element | None:
        window = system.at(point)
        return tree.at(window, point) if window else None

    answer = call.session.accessibility.offer(find)
    if answer and call.session.driver.position() == point:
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

    call.session.accessibility.offer(find)
    try:
        yield lambda: list(found.values())
    finally:
        over.set()
