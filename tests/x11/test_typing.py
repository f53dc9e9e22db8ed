"""Layouts, locks and keys that others left down. benchmarks/typing has the whole matrix."""

import signal
from contextlib import closing

import pytest
from Xlib import X, Xatom
from Xlib.display import Display

import trueaim
from tests.rig.browser import Browser
from tests.rig.desk import eventually
from tests.rig.person import Person
from tests.rig.terminal import Terminal

CJK = "".join(chr(0x4E00 + 211 * n) for n in range(90))
TEXT = f"Hello yz-/ qa@#$%^&*{{}}[]|\\~`'\"<>\néàüçñßÉ€£— Привет, Мир {CJK} 한글 😀👍🏽👩‍💻 é"
CASES = [(layout, False) for layout in ("us", "de", "fr", "br", "ru")] + [
    ("us", True),
    ("de", True),
]


def caps_lock(desk):
    return "Caps Lock:   on" in desk.run("xset", "q")


def keymaps(desk):
    return [desk.run("xkbcomp", *device, desk.name, "-") for device in ([], ["-i", "5"])]


@pytest.fixture(params=CASES, ids=str)
def keyboard(request, desk):
    """A layout and a Caps Lock state, both of which must be left as they were."""
    layout, caps = request.param
    desk.run("setxkbmap", layout)
    desk.run("xdotool", "key", "Caps_Lock" if caps else "Shift_L")
    before = keymaps(desk)
    yield
    after, locked = keymaps(desk), caps_lock(desk)
    if locked:
        desk.run("xdotool", "key", "Caps_Lock")
    desk.run("setxkbmap", "us")
    assert after == before
    assert locked == caps


class TestChromium:
    @pytest.fixture(scope="class")
    @classmethod
    def browser(cls, desk):
        with Browser(desk) as browser:
            browser.show("<textarea id=field autofocus cols=150 rows=20></textarea>")
            yield browser

    def test_text_arrives_exactly(self, browser, desktop, keyboard):
        browser.js("field.value = ''")
        browser.painted()
        assert desktop.type(TEXT).verdict == "changed"
        browser.painted()
        assert browser.js("field.value") == TEXT

    def test_shortcuts_work_on_any_layout(self, browser, desktop, keyboard):
        browser.js("field.value = 'abc'; field.setSelectionRange(3, 3)")
        browser.painted()
        assert desktop.press("Control + A").verdict == "changed"
        assert browser.js("[field.selectionStart, field.selectionEnd]") == [0, 3]

    @pytest.mark.parametrize(
        ("name", "key", "code"),
        [
            ("F13", "F13", "F13"),
            ("KP_1", "1", "Numpad1"),
            ("KP_Add", "+", "NumpadAdd"),
            ("Control_R", "Control", "ControlRight"),
        ],
    )
    def test_a_named_key_is_that_very_key(self, browser, desktop, desk, name, key, code):
        desktop.type("Ä")
        browser.js("log.length = 0")
        desktop.press(name, show="none")
        assert [(e["key"], e["code"]) for e in browser.events("keydown")] == [(key, code)]
        assert "Num Lock:    off" in desk.run("xset", "q")

    @pytest.mark.parametrize("chord", ["ctrl+shift+Left", "shift+ctrl+Left"])
    def test_a_chord_that_would_switch_the_layout(self, browser, desktop, desk, chord):
        desk.run("setxkbmap", "us,ru", "-option", "grp:ctrl_shift_toggle")
        try:
            browser.js("field.value = 'one two'")
            browser.painted()
            desktop.press(chord)
            desk.run("xdotool", "key", "38")
            browser.painted()
        finally:
            desk.run("setxkbmap", "us", "-option", "")
        assert browser.js("field.value") == "one a"


class TestXterm:
    @pytest.fixture(scope="class")
    @classmethod
    def terminal(cls, desk):
        with Terminal(desk) as terminal:
            yield terminal

    def test_text_arrives_exactly(self, terminal, desktop, keyboard):
        terminal.clear()
        desktop.type(TEXT)
        desktop.press("ctrl+c", show="none")
        eventually(lambda: terminal.text.endswith("\x03"), 5)
        assert terminal.text == TEXT + "\x03"

    def test_a_locked_shift_is_lifted_and_put_back(self, terminal, desktop, desk):
        desk.run("setxkbmap", "-option", "caps:shiftlock")
        desk.run("xdotool", "key", "66")
        terminal.clear()
        try:
            desktop.type("hello 12.b")
            desktop.press("3", show="none")
            desk.run("xdotool", "key", "38")
        finally:
            desk.run("xdotool", "key", "66")
            desk.run("setxkbmap", "-option", "")
        eventually(lambda: len(terminal.text) == 12)
        assert terminal.text == "hello 12.b3A"

    def test_a_shift_left_down_is_let_go(self, terminal, desktop, desk):
        terminal.clear()
        desk.run("xdotool", "keydown", "Shift_L")
        desktop.type("hello 12.b")
        desk.run("xdotool", "keydown", "Shift_R")
        desktop.press("3", show="none")
        assert terminal.text == "hello 12.b3"

    def test_a_shift_left_down_on_another_keyboard_is_let_go(self, terminal, desk):
        terminal.clear()
        with Person(desk) as viewer:
            viewer.hold("Shift_L")
            with trueaim.connect(desk.name) as desktop:
                desktop.type("hello 12.b")
            viewer.release("Shift_L")
        assert terminal.text == "hello 12.b"

    def test_indented_lines_go_to_a_terminal_as_keys(self, terminal, desktop):
        terminal.clear()
        desktop.type("if x:\n    y\n")
        assert terminal.text == "if x:\n    y\n"

    def test_the_second_of_two_layouts(self, terminal, desktop, desk):
        desk.run("setxkbmap", "us,de", "-option", "grp:caps_toggle")
        desktop.press("capslock")
        terminal.clear()
        desktop.type("yz-/@ü")
        desktop.press("capslock")
        desk.run("setxkbmap", "us", "-option", "")
        assert terminal.text == "yz-/@ü"

    def test_a_frozen_application_gets_an_error_that_says_how_far(self, terminal, desktop, desk):
        before = keymaps(desk)
        terminal.process.send_signal(signal.SIGSTOP)
        try:
            with pytest.raises(trueaim.Refused, match=r"only 64 of 200 .* not responding"):
                desktop.type("a" * 200)
        finally:
            terminal.process.send_signal(signal.SIGCONT)
        assert keymaps(desk) == before


def test_a_viewer_of_another_machine_is_sent_only_what_has_a_key(desk, desktop):
    with Terminal(desk) as viewer:
        desk.run("xdotool", "set_window", "--class", "Virt-viewer", viewer.window)
        assert desktop.perform("type", {"text": "a你"}).refusal == "untypable"
        desktop.type("b")
        assert viewer.text == "b"


def test_text_is_refused_under_an_input_method_that_cannot_be_set_aside(desk, desktop):
    with Terminal(desk) as terminal, closing(Display(desk.name)) as uim:
        root, name = uim.screen().root, uim.get_atom("@server=uim")
        root.create_window(0, 0, 1, 1, 0, 0).set_selection_owner(name, X.CurrentTime)
        root.change_property(uim.get_atom("XIM_SERVERS"), Xatom.ATOM, 32, [name])
        uim.sync()
        assert desktop.perform("type", {"text": "ni"}).refusal == "untypable"
        assert terminal.text == ""
