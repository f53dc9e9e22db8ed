"""The functions of Gemini's desktop environment as our actions."""

from typing import Any

from trueaim.plugin import native
from trueaim.plugin.native import Function, Pixels, Step, function, notches
from trueaim.protocol.arguments import Coordinate


def _at(action: str, **fixed: Any) -> Function:
    def steps(x: Coordinate, y: Coordinate) -> list[Step]:
        return [(action, {"x": x, "y": y, **fixed})]

    return function(action, steps)


def _key(state: str) -> Function:
    return function("key", lambda key: [("key", {"keys": key, "state": state})])


def _drag(
    start_x: Coordinate, start_y: Coordinate, end_x: Coordinate, end_y: Coordinate
) -> list[Step]:
    return native.drag((start_x, start_y), (end_x, end_y))


def _scroll(
    x: Coordinate,
    y: Coordinate,
    direction: str,
    magnitude_in_wheel_clicks: Any = None,
    magnitude_in_pixels: Pixels | None = None,
) -> list[Step]:
    amount = magnitude_in_wheel_clicks
    if amount is None and magnitude_in_pixels is not None:
        amount = notches(magnitude_in_pixels)
    return [("scroll", {"x": x, "y": y, "direction": direction, "amount": amount})]


def _type(text: str, press_enter: bool = False) -> list[Step]:
    return [("type", {"text": text + "\n" * press_enter})]


FUNCTIONS = {
    "take_screenshot": function("screenshot", native.screenshot),
    "click": _at("click"),
    "double_click": _at("click", count=2),
    "triple_click": _at("click", count=3),
    "middle_click": _at("click", button="middle"),
    "right_click": _at("click", button="right"),
    "move": _at("move"),
    "mouse_down": _at("button", state="down"),
    "mouse_up": _at("button", state="up"),
    "drag_and_drop": function("drag", _drag),
    "scroll": function("scroll", _scroll),
    "type": function("type", _type),
    "press_key": function("press", lambda key: [("press", {"keys": key})]),
    "hotkey": function("press", lambda keys: [("press", {"keys": keys})]),
    "key_down": _key("down"),
    "key_up": _key("up"),
    "wait": function("wait", lambda seconds=None: [("wait", {"seconds": seconds})]),
    native.ZOOM: function("zoom", native.zoom),
}
