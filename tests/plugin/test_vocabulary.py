"""Every function of every vendor does what its name says, as Chromium reports it."""
# ruff: noqa: E501

import pytest

from tests.plugin.routes import GeminiRoute, OpenAIRoute, ToolsetRoute
from trueaim.plugin import anthropic_functions, gemini_functions, openai_functions

# Each event repaints a lamp far from the targets, so that no action waits out a miss.
PAGE = """<div id=lamp style="width:20px;height:20px"></div><script>
window.heard = [];
const held = e => e.shiftKey ? ' shift' : '';
const note = text => { heard.push(text); lamp.style.background = `hsl(${heard.length * 47} 90% 40%)` };
onmousedown = e => { note(`down ${e.button} ${e.x},${e.y}${held(e)}`); e.preventDefault() };
onmouseup = e => note(`up ${e.x},${e.y}`);
onwheel = e => note(`wheel ${Math.sign(e.deltaX)},${Math.sign(e.deltaY)}`);
onkeydown = e => e.repeat || note(`key ${e.key}`);
onmousemove = e => { window.at = `${e.x},${e.y}${held(e)}` };
// A busy page gets one event for several moves.
onpointermove = e => { if (e.buttons) window.lowest = Math.max(window.lowest || 0, ...e.getCoalescedEvents().map(c => c.y)) };
</script>"""


def clicks(button, place, count=1, held=""):
    return [f"down {button} {place}{held}", f"up {place}"] * count


# 1280x720 pixels of a 1920x1080 screen.
CLAUDE = [
    ("left_click", {"coordinate": [200, 200], "text": "shift"}, ["key Shift", *clicks(0, "300,300", 1, " shift")]),
    ("right_click", {"coordinate": [240, 200]}, clicks(2, "360,300")),
    ("middle_click", {"coordinate": [280, 200]}, clicks(1, "420,300")),
    ("double_click", {"coordinate": [320, 200]}, clicks(0, "480,300", 2)),
    ("triple_click", {"coordinate": [360, 200]}, clicks(0, "540,300", 3)),
    ("left_click_drag", {"start_coordinate": [400, 200], "coordinate": [440, 240]}, ["down 0 600,300", "up 660,360"]),
    ("mouse_move", {"coordinate": [200, 400]}, []),
    ("left_mouse_down", {}, ["down 0 300,600"]),
    ("left_mouse_up", {}, ["up 300,600"]),
    ("scroll", {"scroll_direction": "up", "scroll_amount": 1}, ["wheel 0,-1"]),
    ("type", {"text": "ab"}, ["key a", "key b"]),
    ("key", {"text": "Page_Down", "repeat": 2}, ["key PageDown"] * 2),
    ("hold_key", {"text": "Left", "duration": 1}, ["key ArrowLeft"]),
    ("wait", {"duration": 0}, []),
    ("cursor_position", {}, []),
    ("zoom", {"region": [0, 0, 50, 50]}, []),
]  # fmt: skip
GPT = [
    ("click", {"x": 200, "y": 200, "button": "wheel", "keys": ["SHIFT"]}, ["key Shift", *clicks(1, "300,300", 1, " shift")]),
    ("double_click", {"x": 240, "y": 200, "keys": None}, clicks(0, "360,300", 2)),
    ("drag", {"path": [{"x": 400, "y": 200}, {"x": 420, "y": 400}, {"x": 440, "y": 200}]}, ["down 0 600,300", "up 660,300"]),
    ("scroll", {"x": 200, "y": 200, "scroll_x": 90, "scroll_y": -20}, ["wheel 1,0", "wheel 0,-1"]),
    ("keypress", {"keys": ["SHIFT", "ARROWLEFT"]}, ["key Shift", "key ArrowLeft"]),
    ("type", {"text": "a"}, ["key a"]),
    ("wait", {}, []),
    ("move", {"x": 200, "y": 400, "keys": ["SHIFT"]}, ["key Shift"]),
    ("computer_zoom", {"x": 0, "y": 0, "width": 50, "height": 50}, []),
]  # fmt: skip
GEMINI = [
    ("click", {"x": 250, "y": 250}, clicks(0, "480,270")),
    ("right_click", {"x": 300, "y": 250}, clicks(2, "576,270")),
    ("middle_click", {"x": 350, "y": 250}, clicks(1, "672,270")),
    ("double_click", {"x": 400, "y": 250}, clicks(0, "768,270", 2)),
    ("key_down", {"key": "Shift_L"}, ["key Shift"]),
    ("triple_click", {"x": 450, "y": 250}, clicks(0, "864,270", 3, " shift")),
    ("key_up", {"key": "Shift_L"}, []),
    ("mouse_down", {"x": 250, "y": 500}, ["down 0 480,540"]),
    ("mouse_up", {"x": 300, "y": 500}, ["up 576,540"]),
    ("drag_and_drop", {"start_x": 500, "start_y": 500, "end_x": 600, "end_y": 600}, ["down 0 960,540", "up 1152,648"]),
    ("scroll", {"x": 250, "y": 250, "direction": "down", "magnitude_in_wheel_clicks": 1}, ["wheel 0,1"]),
    ("scroll", {"x": 250, "y": 250, "direction": "left", "magnitude_in_pixels": 100}, ["wheel -1,0"]),
    ("type", {"text": "a", "press_enter": True}, ["key a", "key Enter"]),
    ("press_key", {"key": "Escape"}, ["key Escape"]),
    ("hotkey", {"keys": ["Shift_L", "Left"]}, ["key Shift", "key ArrowLeft"]),
    ("wait", {"seconds": 0}, []),
    ("move", {"x": 999, "y": 999}, []),
    ("computer_zoom", {"x": 0, "y": 0, "width": 50, "height": 50}, []),
]  # fmt: skip


@pytest.mark.parametrize(
    ("kind", "module", "cases", "ends_at"),
    [
        (ToolsetRoute, anthropic_functions, CLAUDE, "300,600"),
        (OpenAIRoute, openai_functions, GPT, "300,600 shift"),
        (GeminiRoute, gemini_functions, GEMINI, "1918,1078"),
    ],
    ids=["claude", "gpt", "gemini"],
)
def test_each_function_reaches_the_page(kind, module, cases, ends_at, desk, desktop, browser):
    browser.show(PAGE)
    route = kind(desktop)
    assert {route.look[0], *(case[0] for case in cases)} == set(module.FUNCTIONS)
    route.send(route.look)
    for name, given, expected in cases:
        reply = route.send((name, given))
        assert not reply.error, reply.text
        assert browser.js("heard.splice(0)") == expected, name
    assert browser.js("at") == ends_at
    assert desk.held() == []
    if kind is OpenAIRoute:
        assert browser.js("lowest") == 600, "the drag did not pass through its middle point"
