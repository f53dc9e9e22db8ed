"""What is particular to wlroots, on a real sway. The page and sway itself are the witnesses."""

import shutil
import signal
import string
import sys
from contextlib import closing

import pytest

from tests.rig.desk import eventually
from tests.rig.sight import MAGENTA, find, pixels
from tests.rig.sway import Sway
from trueaim.aim.geometry import Point
from trueaim.errors import Refused
from trueaim.platforms.wayland import connection
from trueaim.platforms.wayland.backend import open_backend

FIELD = "<textarea id=field autofocus style='width:600px;height:300px'></textarea>"
DOT = "<div style='position:absolute;left:70px;top:130px;width:6px;height:6px;background:#f0f'>"


@pytest.fixture(scope="module")
def sway():
    with Sway((1280, 720, 1)) as sway:
        yield sway


@pytest.fixture(scope="module")
def browser(sway):
    with sway.browser() as browser:
        yield browser


@pytest.fixture
def desktop(sway, browser):
    with sway.connect() as desktop:
        desktop.screenshot()
        yield desktop


def typed(desktop, browser, text):
    browser.js("field.value = ''; field.focus()")
    desktop.type(text)
    eventually(lambda: len(browser.js("field.value")) >= len(text), 5)
    return browser.js("field.value")


@pytest.mark.parametrize(
    "text",
    [
        string.printable[:95] + "\nnext",
        "".join(map(chr, range(0x4E00, 0x4E00 + 150))) + "aÉéßẞ",
        "one 😀\n\ntwo 👩‍💻\n" + "é" * 1000,
    ],
    ids=["ascii", "more than fits on the keys", "beyond 16 bits"],
)
def test_text_arrives_exactly(desktop, browser, text):
    browser.show(FIELD)
    assert typed(desktop, browser, text) == text


def test_caps_lock_does_not_alter_text_and_stays_on(desktop, browser):
    browser.show(FIELD)
    desktop.press("capslock")
    assert typed(desktop, browser, "Hello é") == "Hello é"
    desktop.press("a")
    eventually(lambda: browser.js("field.value") == "Hello éA", 5)


def test_an_emoji_with_no_field_to_take_it_is_refused_before_any_key(desktop, browser):
    browser.show("")
    assert desktop.perform("type", {"text": "ab😀"}).refusal == "untypable"
    assert browser.events("keydown") == []


def test_chords_and_buttons_reach_the_page(desktop, browser):
    browser.show("<script>onkeydown = e => e.preventDefault()</script>")
    for chord in ("ctrl+shift+y", "alt+f2", "shift+tab", "?", "é"):
        desktop.press(chord)
    keys = [e for e in browser.events("keydown") if e["key"] not in ("Control", "Shift", "Alt")]
    assert [(e["key"], e["ctrl"], e["shift"], e["alt"]) for e in keys] == [
        ("Y", True, True, False),
        ("F2", False, False, True),
        ("Tab", False, True, False),
        ("?", False, True, False),
        ("é", False, False, False),
    ]
    result = desktop.click(300, 200, desktop.screenshot(), button="right", modifiers="ctrl")
    (press,) = browser.events("mousedown")
    assert (press["x"], press["y"], press["button"], press["ctrl"]) == (300, 200, 2, True)
    assert "cannot be read back" in result.text


def test_a_second_click_lands_on_its_aim_though_someone_moved_the_pointer(desktop, browser):
    browser.show("<script>onmousedown = e => document.body.append('pressed ')</script>")
    desktop.click(400, 300, desktop.screenshot())
    with closing(open_backend()) as person:
        person.input.move(Point(900, 500))
    desktop.click(400, 300, desktop.screenshot())
    assert browser.presses() == [(400, 300)] * 2


@pytest.mark.parametrize("transform", ["90", "180", "270", "flipped", "flipped-90", "flipped-270"])
def test_a_turned_monitor_is_seen_upright_and_aimed_at(sway, desktop, browser, transform):
    desktop.move(600, 600)  # This sway draws the cursor into captures, where it would hide the dot.
    sway.ask(f"output HEADLESS-1 transform {transform}")
    try:
        width = 720 if transform.endswith(("90", "270")) else 1280
        eventually(lambda: browser.js("innerWidth") == width)
        browser.show(DOT + "<script>onmousedown = e => e.target.remove()</script>")
        eventually(lambda: find(desktop.screenshot().frame.png, MAGENTA) == (72, 132), 5)
        assert desktop.click(72, 132).verdict == "changed"
        assert browser.presses() == [(72, 132)]
    finally:
        sway.ask("output HEADLESS-1 transform normal")
        eventually(lambda: browser.js("innerWidth") == 1280)


def test_a_grab_is_current_after_redraws_that_nobody_collected(desktop, browser):
    browser.show("")
    with closing(open_backend()) as backend:
        area = backend.capture.monitors()[0].area
        backend.capture.grab(area)
        for colour in ("red", "lime", "blue"):
            browser.js(f"document.body.style.background = '{colour}'")
            browser.painted()
        eventually(lambda: tuple(pixels(desktop.screenshot().frame.png)[9, 9]) == (0, 0, 255))
        assert tuple(backend.capture.grab(area)[9, 9, :3]) == (255, 0, 0)
        assert backend.capture.take_damage() == [area]
        eventually(lambda: backend.capture.take_damage() == [])


def test_windows_and_the_clipboard(desktop, browser):
    browser.show("<title>A page</title>" + FIELD)
    desktop.screenshot()
    with closing(open_backend()) as backend:
        (window,) = backend.system.windows()
        assert (window.pid, window.area) == (browser.process.pid, (0, 0, 1280, 720))
        assert window.title.startswith("A page")
        assert backend.system.focused() == window.id
        backend.system.set_clipboard("né 😀\n")
        desktop.press("ctrl+v")
        eventually(lambda: browser.js("field.value") == "né 😀\n", 5)
        desktop.type("x")
        desktop.press("ctrl+a")
        desktop.press("ctrl+c")
        eventually(lambda: backend.system.clipboard() == "né 😀\nx", 5)


def test_the_cursor_in_captures_does_not_make_text_stale_but_a_real_change_does(desktop, browser):
    browser.show("some words to aim at " * 400)
    for step in range(3):
        desktop.click(100 + 12 * step, 200, desktop.screenshot())
    desktop.press("shift")  # Or the change would be the last click's late effect.
    shot = desktop.screenshot()
    browser.js("document.body.textContent = 'XO# '.repeat(2000)")
    browser.painted()
    assert desktop.perform("click", {"x": 150, "y": 205, "frame": shot.frame.id}).refusal == "stale"
    assert len(browser.presses()) == 3


@pytest.mark.parametrize("offset", [(-70, 0), (-22, -6), (30, 8), (0, -30)], ids=str)
def test_a_cursor_that_someone_else_left_makes_nothing_stale(desktop, browser, offset):
    rows = (
        f"<p style=margin:9px>{name} Report {name} <button>Delete</button>" for name in "ABCDEF"
    )
    browser.show("".join(rows) + "<script>onclick = e => e.target.style.color = 'red'</script>")
    boxes = "[...document.querySelectorAll('button')].map(b => b.getBoundingClientRect())"
    targets = [tuple(xy) for xy in browser.js(f"{boxes}.map(b => [b.x + 20 | 0, b.y + 9 | 0])")]
    with closing(open_backend()) as person:
        person.input.move(Point(targets[2][0] + offset[0], targets[2][1] + offset[1]))
        browser.painted()
        frame = desktop.screenshot().frame
        for target in (targets[2], targets[1]):
            desktop.click(*target, frame)
    assert browser.presses() == [targets[2], targets[1]]


def test_the_cursor_is_not_named_as_a_control(desktop, browser):
    desktop.move(100, 100)
    browser.show("")
    assert "Nothing like a control" in desktop.click(400, 300, desktop.screenshot()).text


def test_a_busy_application_is_waited_for(desktop, browser):
    work = "for (const end = Date.now() + 1000; Date.now() < end;); document.bgColor = 'red'"
    browser.show(f"<script>onmousedown = () => {{ {work} }}</script>")
    assert desktop.click(400, 300, desktop.screenshot()).verdict == "changed"


def test_code_is_not_indented_again_or_is_refused(desktop, browser):
    code = "if ready:\n    go()\n    stop()"
    indent = "event.key == 'Enter' && (event.preventDefault(), field.value += '\\n    ')"
    browser.show(FIELD + f"<script>onkeydown = () => {{ {indent} }}</script>")
    assert typed(desktop, browser, code) == code
    browser.show("")
    desktop.screenshot()
    assert desktop.perform("type", {"text": code}).refusal == "untypable"


def test_nothing_stays_held_after_a_kill(sway, desktop, browser):
    browser.show("")
    program = """import os, trueaim
desktop = trueaim.connect()
desktop.screenshot(), desktop.key("ctrl", "down"), desktop.button("down", 50, 50)
os.kill(os.getpid(), 9)"""
    assert sway.spawn(sys.executable, "-c", program).wait() == -9
    eventually(lambda: browser.events("mouseup"))
    desktop.click(300, 300, desktop.screenshot())
    assert [press["ctrl"] for press in browser.events("mousedown")] == [True, False]


def test_a_hung_compositor_is_an_error_and_is_used_again_once_back(sway, desktop, monkeypatch):
    sway.process.send_signal(signal.SIGSTOP)
    try:
        with monkeypatch.context() as patch:
            patch.setattr(connection, "PATIENCE_SECS", 0.2)
            with pytest.raises(Refused, match="is not answering"):
                desktop.screenshot()
    finally:
        sway.process.send_signal(signal.SIGCONT)
    assert desktop.screenshot().frame


def test_a_dead_compositor_is_an_error_and_xwayland_is_not_tried(monkeypatch):
    with Sway((640, 480, 1)) as sway, sway.connect() as desktop:
        desktop.screenshot()
        sway.stop(sway.process)
        monkeypatch.setattr("trueaim.platforms.x11.backend.open_backend", pytest.fail)
        with pytest.raises(Refused, match="Cannot connect to the Wayland compositor"):
            desktop.screenshot()


def test_nothing_is_typed_into_a_lock_screen():
    with Sway((640, 480, 1)) as sway, sway.connect() as desktop:
        desktop.screenshot()
        sway.spawn("swaylock")
        assert "locked" in desktop.perform("type", {"text": "x"}).text


def test_a_locker_is_known_under_any_name_and_only_where_it_has_the_keyboard(sway):
    with Sway((640, 480, 1)) as locked, locked.connect() as desktop:
        locked.spawn(shutil.copy(shutil.which("swaylock"), locked.folder / "curtain"))
        eventually(lambda: not locked.ask("-t", "get_seats")[0]["focus"])
        assert desktop.screenshot().facts["locked"]
        assert desktop.perform("type", {"text": "x"}).refusal == "locked"
        with sway.connect() as other:
            assert "locked" not in other.screenshot().facts
