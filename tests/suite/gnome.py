"""The shared suite on GNOME, through the real portal. Run it with scripts/test-gnome."""

import signal
from unittest import mock

import pytest

from tests.rig.desk import eventually
from tests.rig.gnome import Gnome
from tests.rig.wayland import ScaledStage
from tests.suite.behaviour import Behaviour
from tests.suite.guards import Guards
from trueaim.platforms.wayland import connection, session_bus


def test_the_users_answer_is_obeyed_and_a_lost_desktop_is_an_error(monkeypatch):
    with Gnome(1280, 720) as gnome, gnome.browser() as browser, gnome.connect(None) as desktop:
        browser.show("")
        gnome.answer("cancel")
        assert "declined" in desktop.perform("screenshot").text
        gnome.answer("watch")
        desktop.wait(until="still")
        assert "without allowing" in desktop.perform("click", {"x": 300, "y": 300}).text
        assert browser.presses() == []
        gnome.answer("allow")
        desktop.wait(until="still")
        monkeypatch.setattr("trueaim.platforms.wayland.connection.PATIENCE_SECS", 1)
        gnome.process.send_signal(signal.SIGSTOP)
        assert "not answering" in desktop.perform("screenshot").text
        gnome.kill_shell()
        assert "Cannot connect" in desktop.perform("screenshot").text


@pytest.fixture(scope="module", params=[1, 1.5], ids="scale {}".format)
def shown(request):
    with (
        # Drawing in software at a fractional scale, the shell has been silent for 11 s.
        mock.patch.object(connection, "PATIENCE_SECS", 30),
        mock.patch.object(session_bus, "PATIENCE_SECS", 30),
        Gnome(scale=request.param) as gnome,
        gnome.browser() as browser,
        gnome.connect(read_clipboard=True) as desktop,
    ):
        yield gnome, browser, desktop


class TestGnome(Behaviour, Guards):
    @pytest.fixture
    def stage(self, shown):
        _, browser, desktop = shown
        stage = ScaledStage(desktop, browser, 1, shown[0].scale)
        desktop.wait(until="still")  # Drawn in software, a new page can be slow to show.
        return stage

    def test_every_corner_is_reached_exactly(self, shown):
        gnome, browser, desktop = shown
        browser.show("")
        desktop.wait(until="still")
        frame = desktop.screenshot().frame
        for corner in [(10, 40), (1279, 40), (10, 719), (1279, 719)]:
            desktop.click(*corner, frame)
            aim = [int((n + 0.4) / gnome.scale) for n in frame.to_screen(*corner)]
            assert list(browser.presses()[-1]) == aim

    def test_a_form_is_filled_and_the_users_input_method_comes_back(self, shown):
        gnome, browser, desktop = shown
        browser.show("<textarea id=a autofocus></textarea><input id=b type=password><input id=c>")
        desktop.wait(until="still")
        desktop.type("Zoë\n😀 Two\tpäSS1\told")
        desktop.press("ctrl+a")
        desktop.type("New")
        expected = ["Zoë\n😀 Two", "päSS1", "New"]
        eventually(lambda: browser.js("[a.value, b.value, c.value]") == expected, 5)
        assert gnome.run("ibus", "engine").strip() == "xkb:us::eng"

    def test_code_is_not_indented_again(self, shown):
        _, browser, desktop = shown
        indent = "if (event.key == 'Enter') value += '!'"
        browser.show(f'<textarea id=a autofocus onkeydown="{indent}"></textarea>')
        desktop.wait(until="still")
        desktop.type(code := "if ready:\n    go()")
        eventually(lambda: browser.js("a.value") == code, 5)

    def test_outside_a_field_keys_are_exact_despite_caps_lock_or_refused(self, shown):
        _, browser, desktop = shown
        browser.show("")
        desktop.wait(until="still")
        assert desktop.perform("type", {"text": "abé"}).refusal == "untypable"
        desktop.press("capslock")
        desktop.type("Hello, W0rld!")
        desktop.press("z")
        desktop.press("capslock")
        keys = [event["key"] for event in browser.events("keydown")]
        assert "".join(key for key in keys if len(key) == 1) == "Hello, W0rld!Z"
