"""The person comes first, and can halt everything."""

import os
import pty
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import trueaim
from tests.rig.desk import Desk, eventually
from tests.rig.shell import TRUEAIM
from tests.safety.witness import input_events, stop
from trueaim.input.driver import InputDriver
from trueaim.platforms.x11.connection import Connection
from trueaim.system.halt import Halt


def meanwhile(desktop, action, **arguments):
    return ThreadPoolExecutor(1).submit(desktop.perform, action, arguments)


def test_input_is_refused_while_a_person_works_but_looking_is_not(desktop, person, terminal):
    with person.fidgeting():
        assert desktop.screenshot().frame
        assert desktop.perform("type", {"text": "no"}).refusal == "person_active"
    desktop.type("yes")
    assert eventually(lambda: terminal.text) == "yes"


def test_pressing_enter_to_approve_does_not_get_the_call_refused(desk, person, terminal):
    with trueaim.connect(desk.name, confirm=lambda _: person.press("Return") or True) as desktop:
        desktop.screenshot()
        desktop.type("ok")
    eventually(lambda: terminal.text == "\nok")


def test_a_key_from_just_before_an_action_delays_it_however_late_we_wake(desk, person, monkeypatch):
    monkeypatch.setattr(Connection, "wait", lambda _, seconds: time.sleep(seconds))
    with trueaim.connect(desk.name) as desktop:
        desktop.press("shift")
        person.press("Shift_R")
        assert desktop.press("shift", hold_seconds=0.6).verdict


def test_a_touch_stops_typing(desk, desktop, person, terminal):
    typing = meanwhile(desktop, "type", text="".join(f"{n}\n" for n in range(2000)))
    eventually(lambda: terminal.text)
    person.nudge()
    result = typing.result()
    assert result.refusal == "interrupted"
    eventually(lambda: len(terminal.text) == result.facts["typed"])
    assert "1999" not in terminal.text
    assert desk.held() == []


def test_a_touch_stops_a_drag(desk, desktop, person):
    desktop.screenshot()
    path = [(700 + n, 600 + n % 2 * 20) for n in range(200)]
    drag = meanwhile(desktop, "drag", start_x=700, start_y=600, end_x=1200, end_y=700, via=path)
    eventually(desk.held)
    person.nudge()
    assert drag.result().refusal == "interrupted"
    assert drag.result().pointer.x < 1000
    assert desk.held() == []


def test_the_hotkey_halts_other_desktops_too(desk, desktop, person):
    desktop.screenshot()
    person.press("Control_L", "Shift_L", "Escape")
    desktop.press("ctrl+alt+shift+escape")
    assert not Halt().is_set()
    person.press("Control_R", "Alt_L", "Shift_L", "Escape")
    eventually(Halt().is_set)
    with trueaim.connect(desk.name) as other:
        assert other.perform("press", {"keys": "a"}).refusal == "halted"
        assert other.screenshot().frame


def test_a_touch_latches_the_halt_if_asked_even_between_calls(desk, person):
    person.nudge()
    with trueaim.connect(desk.name, halt_on_touch=True) as desktop:
        desktop.key("shift", "down")
        person.nudge()
        eventually(lambda: Halt().is_set() and not desk.held())
        assert desktop.perform("press", {"keys": "a"}).refusal == "halted"


def test_stop_ends_a_long_hold(desk, desktop):
    hold = meanwhile(desktop, "press", keys="shift", hold_seconds=60)
    eventually(desk.held)
    stop()
    assert hold.result().refusal == "halted"
    assert desk.held() == []


def test_stop_lets_go_of_what_is_held_between_calls(desk, desktop):
    desktop.key("shift", "down")
    assert desk.held()
    stop()
    eventually(lambda: not desk.held())


def resume(typed):
    ours, theirs = pty.openpty()
    os.write(ours, typed)
    status = subprocess.call([*TRUEAIM, "resume"], stdin=theirs, stdout=theirs, stderr=theirs)
    os.close(ours)
    os.close(theirs)
    return status


def test_only_a_yes_at_a_terminal_resumes(desktop):
    stop()
    assert subprocess.run([*TRUEAIM, "resume"], input=b"y\n", capture_output=True).returncode == 1
    assert resume(b"\n") == 1
    assert desktop.perform("press", {"keys": "f9"}).refusal == "halted"
    assert resume(b"y\n") == 0
    assert desktop.press("f9").verdict


def test_the_halt_is_found_by_a_server_whose_host_withheld_the_environment(env):
    stop()
    program = "from trueaim.system.halt import Halt; print(Halt().is_set())"
    host = ["sh", "-c", 'env -u XDG_STATE_HOME "$@"; :', "sh", sys.executable, "-c", program]
    assert subprocess.check_output(host, env=env).strip() == b"True"


def test_no_false_halt_in_a_thousand_actions(monkeypatch):
    """Only the waits are cut out. Every event is real."""
    monkeypatch.setattr("trueaim.loop.handlers.pointer.GRIP_SECS", 0)
    monkeypatch.setattr("trueaim.input.driver.GLIDE_STEP_SECS", 0)
    monkeypatch.setattr("trueaim.verdict.judge._Hearing.waits", lambda _: ())
    monkeypatch.setattr("trueaim.loop.aiming.settle", lambda *_, **__: None)
    monkeypatch.setattr(InputDriver, "lone_press_at", lambda *_: 0)
    with (
        Desk(640, 480, manager=False) as desk,
        trueaim.connect(desk.name, halt_on_touch=True) as desktop,
        input_events(desk) as events,
    ):
        frame, quiet = desktop.screenshot().frame, {"show": "none"}
        for n in range(200):
            desktop.move(300 + n, 300, frame, **quiet)
            desktop.click(300, 200 + n, frame, **quiet)
            desktop.scroll("down", 1, **quiet)
            if n % 4:
                desktop.press("shift", **quiet)
            else:
                desktop.drag(300, 300, 320, 310, frame, **quiet)
            desktop.type("a" if n % 50 else "é", **quiet)
    assert not Halt().is_set()
    assert (events.count("RawButtonPress"), events.count("RawKeyPress")) == (450, 350)
