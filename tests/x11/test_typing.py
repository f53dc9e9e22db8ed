"""Set TYPING_RUNS=10 to repeat each case ten times."""

import os
import signal

import pytest

import trueaim
from tests.rig.browser import Browser
from tests.rig.desk import eventually
from tests.rig.terminal import Terminal

RUNS = int(os.environ.get("TYPING_RUNS", "1"))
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
        for _ in range(RUNS):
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


class TestXterm:
    @pytest.fixture(scope="class")
    @classmethod
    def terminal(cls, desk):
        with Terminal(desk) as terminal:
            yield terminal

    def test_text_arrives_exactly(self, terminal, desktop, keyboard):
        for _ in range(RUNS):
            terminal.clear()
            desktop.type(TEXT)
            desktop.press("ctrl+c", show="none")
            eventually(lambda: terminal.text.endswith("\x03"), 5)
            assert terminal.text == TEXT + "\x03"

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
