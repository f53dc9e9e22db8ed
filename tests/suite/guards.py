"""What a desktop that lists its windows must also do. Supply `shown`: a desk and a `Desktop`."""

import sys
from contextlib import ExitStack

import pytest

from tests.rig.desk import eventually
from tests.rig.editors import EDITORS
from trueaim.aim.geometry import Point

SILENT = {"NO_AT_BRIDGE": "1"}
"""As Chromium, Electron and most terminals are, unless told otherwise."""
AGENT = """
import json, sys, trueaim
with trueaim.connect() as desktop:
    desktop.wait(until="still")
    print("null", flush=True)
    for line in sys.stdin:
        result = desktop.perform(*json.loads(line))
        print(json.dumps([result.refusal, result.facts, result.text]), flush=True)
"""


class Guards:
    has_places = True

    @pytest.fixture
    def editor(self, shown):
        with ExitStack() as stack:
            yield lambda kind="gtk3", *words, **env: stack.enter_context(
                EDITORS[kind](*words, desk=shown[0], **env)
            )

    @pytest.mark.parametrize("env", [{}, SILENT], ids=["described", "silent"])
    def test_keys_stop_when_another_window_takes_the_focus(self, shown, editor, env):
        desktop, first = shown[-1], editor(**env)
        desktop.wait(until="still")
        thief = editor(**env)
        assert desktop.perform("type", {"text": "secret"}).refusal == "focus_moved"
        desktop.wait(until="still")
        desktop.type("seen")
        eventually(lambda: thief.text == "seen", 5)
        assert first.text == ""

    @pytest.mark.parametrize("env", [{}, SILENT], ids=["described", "silent"])
    def test_an_applications_own_menu_does_not_take_the_focus(self, shown, editor, env):
        desktop, program = shown[-1], editor(**env)
        desktop.wait(until="still")
        before = desktop.windows().facts["windows"]
        desktop.press("shift+f10")
        desktop.wait(until="still")
        assert desktop.windows().facts["windows"] == before
        desktop.press("escape")
        desktop.wait(until="still")
        desktop.type("kept")
        eventually(lambda: program.text == "kept", 5)

    def test_a_window_is_listed_and_focused(self, shown, editor):
        desktop, first = shown[-1], editor()
        (listed,) = (w for w in desktop.windows().facts["windows"] if w["focused"])
        assert listed["title"] == "Editor"
        others = editor(), editor()
        desktop.wait(until="still")
        desktop.window(listed["id"])
        desktop.type("back")
        eventually(lambda: first.text == "back", 5)
        assert [other.text for other in others] == ["", ""]

    @pytest.mark.parametrize("env", [{}, SILENT], ids=["described", "silent"])
    def test_the_host_is_never_typed_into(self, shown, editor, env):
        desk, target = shown[0], editor("gtk3", "another-name")
        host = editor(**env)
        desk.consent()
        host.start([sys.executable, "-c", AGENT])

        def perform(action, **arguments):
            return host.tell(action, arguments)

        assert perform("type", text="never")[0] == "host_focused"
        listed = perform("windows")[1]["windows"]
        (own,) = (w["id"] for w in listed if w["host"])
        (other,) = (w["id"] for w in listed if w["title"] == "Editor" and not w["host"])
        perform("window", window=other)
        perform("window", window=own)  # As the user does, to approve the next call.
        refusal, _, said = perform("type", text="given back")
        if "Something has opened" in said:  # The host hid part of the window in the last picture.
            refusal, _, said = perform("type", text="given back")
        assert refusal is None, said
        eventually(lambda: target.text == "given back", 5)
        assert host.text == ""

    @pytest.mark.parametrize("kind", ["gtk3", "gtk4"])
    def test_controls_are_where_they_are_said_to_be(self, shown, editor, kind):
        if not self.has_places:
            pytest.skip("this compositor does not say where its windows are")
        desktop, program = shown[-1], editor(kind)
        desktop.wait(until="still")
        (button,) = desktop.elements("button three").facts["elements"]
        x, y, width, height = button["area"]
        frame = desktop.screenshot().frame
        for corner in ((x + 6, y + 5), (x + width - 7, y + height - 6)):
            desktop.click(*frame.from_screen(Point(*corner)), frame)
            desktop.wait(until="still")
        desktop.element(desktop.elements("button one").facts["elements"][0]["ref"])
        eventually(lambda: program.pressed == ["Three", "Three", "One"], 5)

    def test_the_clipboard_goes_both_ways(self, shown, editor):
        desktop, program = shown[-1], editor()
        desktop.wait(until="still")
        desktop.clipboard("é 😀\nsecond")
        desktop.press("ctrl+v")
        eventually(lambda: program.text == "é 😀\nsecond", 5)
        for keys in ("shift+home", "ctrl+c"):
            desktop.press(keys)
        eventually(lambda: desktop.clipboard().facts.get("clipboard") == "second", 5)
