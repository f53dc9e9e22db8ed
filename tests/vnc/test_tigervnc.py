"""A real server. What happened is read from its X side."""

import os
import signal
import subprocess
import sys
from functools import partial

import numpy as np
import pytest
from PIL import ImageGrab

import trueaim
from tests.rig.desk import eventually
from tests.rig.shell import examples
from tests.rig.sight import pixels
from tests.rig.vnc import Relay, VncDesk
from tests.suite.page import PageStage
from trueaim.platforms.vnc import wire
from trueaim.protocol.messages import Request
from trueaim.remote.address import LoopAddress
from trueaim.system.halt import Halt

ASCII = "".join(map(chr, range(32, 127)))
FIELD = "<textarea id=field autofocus style='width:600px;height:200px'></textarea>"


@pytest.fixture(scope="module")
def desk():
    with VncDesk(1024, 768) as desk:
        yield desk


@pytest.fixture
def desktop(desk):
    with trueaim.connect(
        desk.target, allow_input=True, marks="none", read_clipboard=True
    ) as opened:
        yield opened


def test_the_pixels_are_exact_and_have_no_cursor(desk, desktop, browser):
    browser.show(
        "<div style='height:300px;background:conic-gradient(red,lime,blue)'></div>" + "Text. " * 999
    )
    desktop.move(400, 400, desktop.screenshot())
    desktop.scroll("down", 1)
    truth = ImageGrab.grab(xdisplay=desk.name)
    assert np.array_equal(pixels(desktop.screenshot().frame.png), truth)


def test_the_cursor_that_is_drawn_until_our_first_move_is_no_change(desk, desktop, browser):
    browser.show("<button style='margin:90px'>Save the file</button>")
    desk.run("xdotool", "mousemove", "110", "95")
    desktop.click(150, 100, desktop.screenshot())
    assert browser.presses() == [(150, 100)]


def test_it_is_read_only_unless_allowed(desk, browser):
    browser.show("")
    with trueaim.connect(desk.target) as desktop:
        desktop.screenshot()
        assert desktop.perform("click", {"x": 9, "y": 9}).refusal == "read_only"
        assert desktop.perform("type", {"text": "a"}).refusal == "read_only"
    assert browser.events() == []


def test_a_stale_target_and_the_calls_sent_with_it_are_refused(desktop, browser):
    browser.show("<p><span id=who>Ann</span> <button>Delete</button><p>Bob <button>Delete</button>")
    desktop.move(600, 600, desktop.screenshot())
    frame = desktop.screenshot().frame.id
    browser.js("who.textContent = 'Eve'")
    browser.painted()
    calls = [("click", {"x": 55, "y": 22}), ("press", {"keys": "enter"})]
    requests = (Request(action=a, arguments=b | {"frame": frame}) for a, b in calls)
    assert [desktop.send(request).refusal for request in requests] == ["stale", "skipped"]
    assert browser.events() == []


@pytest.fixture
def pasting(desk):
    target = f"{desk.target}?keyboard=paste"
    with trueaim.connect(target, allow_input=True, read_clipboard=True) as opened:
        yield opened


def test_a_far_clipboard_that_cannot_be_saved_is_left_alone(desk, browser):
    browser.show(FIELD)
    desk.spawn("sh", "-c", "printf 'From before' | xclip -quiet -selection clipboard")
    copied = partial(desk.run, "sh", "-c", "xclip -o -selection clipboard; :")
    eventually(lambda: copied() == "From before")
    with trueaim.connect(desk.target, allow_input=True) as desktop:
        for text in ("Zoë", "if a:\n    b"):
            assert desktop.perform("type", {"text": text}).refusal == "untypable"
        assert (browser.js("field.value"), copied()) == ("", "From before")
        desktop.clipboard("Zoë")
        desktop.press("shift+insert")
    assert browser.js("field.value") == "Zoë"


def test_text_is_exact_under_caps_lock_and_a_paste_puts_the_clipboard_back(desk, pasting, browser):
    desktop = pasting
    browser.show(FIELD)
    desktop.screenshot()
    desk.run("xdotool", "key", "Caps_Lock")
    desk.spawn("sh", "-c", "printf 'Kept é' | xclip -quiet -selection clipboard")
    eventually(lambda: desktop.perform("clipboard").facts.get("clipboard") == "Kept é")
    desktop.type(text := f"{ASCII}\nZoë 😀\n" + "".join(map(chr, range(0x4E00, 0x4E40))))
    assert browser.js("field.value") == text
    assert desk.run("xclip", "-o", "-selection", "clipboard") == "Kept é"
    desktop.press("capslock")
    desktop.press("shift+a")
    assert browser.js("field.value") == text + "A"


def test_bare_keysyms_are_what_this_server_drops(desk, browser):
    browser.show(FIELD)
    with trueaim.connect(f"{desk.target}?keyboard=keysyms", allow_input=True) as desktop:
        desktop.type("".join(map(chr, range(0x4E00, 0x4E40))) + ".")
    assert 0 < len(browser.js("field.value")) < 65


def test_a_paste_is_seen_as_dots_and_missed_where_it_is_blocked(pasting, browser):
    browser.show("""<input id=secret type=password autofocus><p id=says></p>
    <input id=again onpaste="says.append('Please type it'); return false">""")
    result = pasting.perform("type", {"text": "pässword\tpässword\n"})
    assert (result.refusal, result.facts["typed"]) == ("untypable", 9)
    assert browser.js("[secret.value, again.value]") == ["pässword", ""]


def test_a_paste_that_nothing_takes_is_refused(pasting, browser, monkeypatch):
    monkeypatch.setattr("trueaim.platforms.vnc.input.PATIENCE_SECS", 0.5)
    browser.show("<script>onkeydown = event => event.preventDefault()</script>")
    assert pasting.perform("type", {"text": "é"}).refusal == "untypable"


def test_a_lost_link_repeats_nothing_and_what_was_held_is_let_go(desk, browser):
    browser.show("")
    with Relay(desk.port) as relay, trueaim.connect(relay.target, allow_input=True) as desktop:
        frame = desktop.screenshot().frame.id
        relay.cut_after = lambda data: data.startswith(b"\5\1")
        press = {"state": "down", "x": 200, "y": 200, "frame": frame}
        assert desktop.perform("button", press).refusal == "unavailable"
        eventually(lambda: browser.events("mouseup"))
        assert desktop.perform("button", press).refusal == "bad_frame"
        assert desktop.screenshot().frame
    assert browser.presses() == [(200, 200)]


def test_the_halt_and_a_kill_let_go(desk, desktop):
    desktop.key("ctrl", "down")
    eventually(desk.held)
    Halt().set("stop")
    try:
        eventually(lambda: not desk.held())
    finally:
        Halt().lift()
    program = f"""import trueaim
desktop = trueaim.connect({desk.target!r}, allow_input=True)
desktop.button("down", 300, 300, desktop.screenshot())
desktop.key("shift", "down")
input()"""
    agent = desk.spawn(sys.executable, "-c", program, stdin=subprocess.PIPE)
    eventually(lambda: len(desk.held()) == 2)
    desk.stop(agent)
    eventually(lambda: not desk.held())


def test_a_frozen_server_gives_no_old_picture(desk, desktop, monkeypatch):
    desktop.screenshot()
    desk.server.process.send_signal(signal.SIGSTOP)
    try:
        with monkeypatch.context() as patch:
            patch.setattr(wire, "PATIENCE_SECS", 0.2)
            assert "is not answering" in desktop.perform("screenshot").text
    finally:
        desk.server.process.send_signal(signal.SIGCONT)
    assert desktop.screenshot().frame


def test_the_manuals_example(desk, browser):
    stage = PageStage(None, browser)
    [program] = examples("docs/vnc.md", "python")
    exec(program.replace("5901", str(desk.port)), {})
    assert stage.state()["hits"] == 1


@pytest.fixture(scope="module")
def locked(tmp_path_factory):
    """The file holds "s3cret", as TigerVNC's vncpasswd wrote it."""
    file = tmp_path_factory.mktemp("vnc") / "passwd"
    file.write_bytes(bytes.fromhex("e1431299b176609d"))
    with VncDesk(800, 600, manager=False, password_file=file) as desk:
        yield desk, file


def test_the_password_comes_from_the_environment_or_a_file(locked, tmp_path, monkeypatch):
    desk, file = locked

    def look(**options):
        with trueaim.connect(desk.target, **options) as desktop:
            return desktop.perform("screenshot")

    monkeypatch.setenv("TRUEAIM_VNC_PASSWORD", "s3cret")
    assert look().frame
    loop = LoopAddress.of({}).stem
    monkeypatch.setenv("TRUEAIM_VNC_PASSWORD", "wrong")
    assert "Check the password" in look().text
    assert LoopAddress.of({}).stem != loop
    monkeypatch.delenv("TRUEAIM_VNC_PASSWORD")
    assert "wants a password" in look().text
    assert look(password_file=file).frame
    for encoding in ("ascii", "utf-8-sig", "utf-16"):
        (tmp_path / "text").write_bytes("s3cret\r\n".encode(encoding))
        assert look(password_file=tmp_path / "text").frame
    assert look(password_file=os.devnull).refusal == "bad_input"


def test_a_resize_is_followed_and_retires_the_old_frames(locked):
    desk, file = locked
    with trueaim.connect(desk.target, allow_input=True, password_file=file) as desktop:
        old = desktop.screenshot().frame
        desk.run("xrandr", "-s", "1280x720")
        desk.run("xsetroot", "-solid", "#ff8020")
        assert desktop.perform("click", {"x": 9, "y": 9, "frame": old.id}).refusal == "bad_frame"
        picture = pixels(desktop.screenshot().frame.png)
    assert (picture.shape, tuple(picture[700, 1270])) == ((720, 1280, 3), (255, 128, 32))
