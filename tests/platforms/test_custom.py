"""What a user's own back end is promised, and how its faults are told."""

import threading

import numpy as np
import pytest
from PIL import Image, ImageDraw

import trueaim
from trueaim.system.halt import Halt


class Recording:
    def __init__(self):
        self.picture, self.calls, self.threads = np.full((60, 80, 3), 200, np.uint8), [], set()

    def screenshot(self):
        self.threads.add(threading.current_thread())
        return self.picture

    def record(self, *arguments):
        self.calls.append(arguments)

    def write(self, text):
        self.record(text)
        image = Image.fromarray(self.picture)
        ImageDraw.Draw(image).text((6, 6), text, "black", font_size=15)
        self.picture = np.array(image)

    move = button = scroll = key = type = record


def test_it_is_called_on_the_callers_thread_and_let_go_of_at_the_end():
    with trueaim.connect(computer := Recording()) as desktop:
        desktop.type("a\n")
        desktop.key("ctrl", "down")
    assert computer.calls == [("a",), *((k, d) for k in ("enter", "ctrl") for d in (True, False))]
    assert computer.threads == {threading.current_thread()}


def test_code_is_pasted_or_refused():
    code = "if ready:\n    go()"
    with trueaim.connect(computer := Recording()) as desktop:
        assert desktop.perform("type", {"text": code}).refusal == "untypable"
    computer.paste = computer.write
    with trueaim.connect(computer) as desktop:
        desktop.type(code)
    assert computer.calls == [(code,)]


@pytest.mark.parametrize(
    ("options", "refusal"),
    [({"read_only": True}, "read_only"), ({"confirm": "input"}, "unapproved"), ({}, "halted")],
)
def test_the_safety_rules_hold(options, refusal):
    if not options:
        Halt().set("stop")
    try:
        with trueaim.connect(computer := Recording(), **options) as desktop:
            desktop.screenshot()
            assert desktop.perform("click", {"x": 9, "y": 9}).refusal == refusal
    finally:
        Halt().lift()
    assert computer.calls == []


def test_what_cannot_work_is_refused_at_once():
    class Eager(Recording):
        async def move(self, x, y): ...

    for target, options in [(Eager(), {}), (5, {}), (Recording(), {"only_app": ["a"]})]:
        with pytest.raises(trueaim.Refused, match=r"plain `\w+` method|cannot be enforced"):
            trueaim.connect(target, **options)


def test_a_failure_is_told_by_its_type_and_retires_the_frames(caplog):
    def fail(text):
        raise TimeoutError(text)

    with trueaim.connect(computer := Recording()) as desktop:
        frame, computer.type = desktop.screenshot().frame.id, fail
        result = desktop.perform("type", {"text": "hun" + "ter2"})
        assert (result.refusal, "TimeoutError" in result.text) == ("unavailable", True)
        assert "hunter2" not in result.text + caplog.text
        assert desktop.perform("click", {"x": 9, "y": 9, "frame": frame}).refusal == "bad_frame"
        for computer.picture in (None, b"no picture", np.zeros((0, 0, 3), np.uint8)):
            assert "must give a PNG" in desktop.perform("screenshot").text
