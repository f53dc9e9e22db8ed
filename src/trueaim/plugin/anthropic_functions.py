"""Claude's computer actions as ours. The toolset and the dated tools share them."""

from typing import Any

from trueaim.errors import BadInput
from trueaim.plugin import native
from trueaim.plugin.native import Function, Pair, Step, function
from trueaim.protocol.arguments import Coordinate


def _at(coordinate: Pair | None) -> dict[str, Any]:
    return {"x": coordinate[0], "y": coordinate[1]} if coordinate else {}


def _click(button: str, count: int = 1) -> Function:
    def steps(coordinate: Pair | None = None, text: str = "") -> list[Step]:
        return [("click", _at(coordinate) | {"button": button, "count": count, "modifiers": text})]

    return function("click", steps)


def _button(state: str) -> Function:
    def steps(coordinate: Pair | None = None) -> list[Step]:
        return [("button", _at(coordinate) | {"state": state})]

    return function("button", steps)


def _zoom(region: tuple[Coordinate, Coordinate, Coordinate, Coordinate]) -> list[Step]:
    left, top, right, bottom = region
    if right <= left or bottom <= top:
        raise BadInput("region: give [x0, y0, x1, y1], with x0 < x1 and y0 < y1.")
    return native.zoom(left, top, right - left, bottom - top)


def _drag(start_coordinate: Pair, coordinate: Pair, text: str = "") -> list[Step]:
    return native.drag(start_coordinate, coordinate, modifiers=text)


def _move(coordinate: Pair) -> list[Step]:
    return [("move", _at(coordinate))]


def _scroll(
    scroll_direction: str, scroll_amount: Any, coordinate: Pair | None = None, text: str = ""
) -> list[Step]:
    turn = {"direction": scroll_direction, "amount": scroll_amount, "modifiers": text}
    return [("scroll", _at(coordinate) | turn)]


FUNCTIONS = {
    "screenshot": function("screenshot", native.screenshot),
    "zoom": function("zoom", _zoom),
    # Every result says where the pointer is, and this one does nothing else.
    "cursor_position": function("screenshot", lambda: [("wait", {"seconds": 0})]),
    "mouse_move": function("move", _move),
    "left_click": _click("left"),
    "right_click": _click("right"),
    "middle_click": _click("middle"),
    "double_click": _click("left", 2),
    "triple_click": _click("left", 3),
    "left_mouse_down": _button("down"),
    "left_mouse_up": _button("up"),
    "left_click_drag": function("drag", _drag),
    "scroll": function("scroll", _scroll),
    "type": function("type", lambda text: [("type", {"text": text})]),
    "key": function("press", lambda text, repeat=1: [("press", {"keys": text, "repeat": repeat})]),
    "hold_key": function(
        "press", lambda text, duration: [("press", {"keys": text, "hold_seconds": duration})]
    ),
    "wait": function("wait", lambda duration: [("wait", {"seconds": duration})]),
}
