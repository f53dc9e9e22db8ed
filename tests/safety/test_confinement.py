"""Locked screens, chosen monitors and applications, and a desktop of the agent's own."""

import os
import re
import shlex
import subprocess
import sys
import threading
from contextlib import suppress

import psutil
import pytest
from jeepney import MessageType, message_bus, new_method_return
from jeepney.io.blocking import open_dbus_connection

import trueaim
from tests.rig import form as forms
from tests.rig.accessible import AccessibleDesk
from tests.rig.desk import Desk, eventually
from tests.rig.form import Form
from tests.rig.sight import pixels
from tests.rig.terminal import Terminal
from tests.safety.witness import input_events
from trueaim.capture import Capture
from trueaim.capture.masking import MaskedCapture


def test_a_locked_screen_is_named_and_takes_no_input(desk, desktop):
    assert "locked" not in desktop.screenshot().facts
    locker = desk.spawn("i3lock", "--nofork", "--color=000000")
    shot = eventually(lambda: (r := desktop.screenshot()).facts.get("locked") and r)
    assert "locked" in shot.text
    assert eventually(lambda: desktop.screenshot().facts.get("black"))
    with input_events(desk) as events:
        assert desktop.perform("type", {"text": "guess\n"}).refusal == "locked"
        assert desktop.perform("click", {"x": 9, "y": 9}).refusal == "locked"
        for reading in ("windows", "elements", "clipboard"):
            assert desktop.perform(reading).refusal == "locked"
    assert events == []
    desk.stop(locker)
    eventually(lambda: "locked" not in desktop.screenshot().facts)
    assert desktop.press("f9").verdict


def test_a_full_screen_overlay_is_no_lock(desk, desktop):
    overlay = desk.spawn("xterm", "-xrm", "*overrideRedirect: true", "-geometry", "300x100+0+0")
    eventually(lambda: pixels(desktop.screenshot().frame.png)[700, 1200].all())
    assert "locked" not in desktop.screenshot().facts
    desk.stop(overlay)


def test_only_one_application(desk):
    with (
        Terminal(desk, "40x20+700+100") as terminal,
        Form(desk) as form,
        trueaim.connect(desk.name, only_app=["XTerm"]) as desktop,
    ):
        frame = desktop.screenshot().frame
        image = pixels(frame.png)
        assert (image[:, :600] == 96).all()
        assert (image[200, 800] == 255).all()
        assert [window["id"] for window in desktop.windows().facts["windows"]] == [terminal.window]
        x, y = form.middle("Save")
        with input_events(desk) as events:
            for action, arguments, reason in (
                ("click", {"x": x, "y": y}, "out_of_scope"),
                ("scroll", {"x": x, "y": y, "direction": "up"}, "out_of_scope"),
                ("drag", {"start_x": 800, "start_y": 200, "end_x": x, "end_y": y}, "out_of_scope"),
                ("type", {"text": " "}, "out_of_scope"),
                ("window", {"window": form.id}, "no_window"),
                ("elements", {"window": form.id}, "no_window"),
                ("screenshot", {"window": form.id}, "no_window"),
            ):
                assert desktop.perform(action, arguments).refusal == reason
        assert events == []
        desktop.click(800, 200, frame)
        desktop.type("mine")
        eventually(lambda: terminal.text == "mine")


def test_another_application_is_hidden_where_it_covers_the_chosen_one(desk):
    with (
        Form(desk, "Beneath", (750, 150)),
        Terminal(desk, "120x50+700+100"),
        Form(desk, "Above", (1000, 300)) as above,
        trueaim.connect(desk.name, only_app=["XTerm"], max_edge=1920) as desktop,
    ):
        image, (x, y) = pixels(desktop.screenshot().frame.png), above.middle("Save")
        assert (image[y, x] == 96).all()
        assert (image[320, 1020] == 96).all()
        assert (image[200, 800] == 255).all()


def test_only_one_monitor():
    with Desk(1600, 600) as desk:
        desk.split((0, 0, 800, 600), (800, 0, 800, 600))
        with Terminal(desk, "40x20+900+50") as right, Terminal(desk, "40x20+50+50"):
            with trueaim.connect(desk.name, only_display=[2]) as desktop:
                assert desktop.screenshot().frame.region == (800, 0, 800, 600)
                assert desktop.perform("screenshot", {"display": 2}).refusal == "bad_input"
                assert desktop.perform("type", {"text": "x"}).refusal == "out_of_scope"
                desktop.window(right.window)
                desktop.type("mine")
                eventually(lambda: right.text == "mine")
            with trueaim.connect(desk.name, only_display=[3]) as desktop:
                assert desktop.perform("screenshot").refusal == "out_of_scope"


def test_the_hosts_window_number_means_nothing_on_another_display(desk, monkeypatch):
    with Terminal(desk) as terminal:
        monkeypatch.setenv("WINDOWID", terminal.window)
        for display, refusal in ((desk.name, "host_focused"), (":9999", None)):
            monkeypatch.setenv("DISPLAY", display)
            with trueaim.connect(desk.name) as desktop:
                assert desktop.perform("type", {"text": "x"}).refusal == refusal


def test_a_lock_that_only_logind_knows_of(monkeypatch):
    """The service is a stand-in, on a real bus."""
    with AccessibleDesk(640, 480) as desk:
        address = desk.env["DBUS_SESSION_BUS_ADDRESS"]
        session = {"Type": ("s", "x11"), "Display": ("s", desk.name), "LockedHint": ("b", True)}
        service = open_dbus_connection(address)
        service.send_and_get_reply(message_bus.RequestName("org.freedesktop.login1"))

        def serve():
            with service, suppress(OSError):
                while call := service.receive():
                    if call.header.message_type == MessageType.method_call:
                        service.send(new_method_return(call, "v", (session[call.body[1]],)))

        threading.Thread(target=serve, daemon=True).start()
        monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", address)
        with trueaim.connect(desk.name) as desktop:
            assert desktop.perform("press", {"keys": "a"}).refusal == "locked"
        session["Display"] = ("s", ":9999")
        with trueaim.connect(desk.name) as desktop:
            assert desktop.press("a").verdict


def living(processes):
    def alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return [process for process in processes if alive(process)]


def test_a_private_desktop_works_and_leaves_the_real_one_alone(desk, local, capfd):
    before = set(psutil.Process().children(recursive=True))
    with (
        input_events(desk) as events,
        trueaim.connect("private", program="xterm -e head -1") as desktop,
    ):
        (window,) = desktop.windows().facts["windows"]
        desktop.window(window["id"])
        desktop.type("a line")
        started = set(psutil.Process().children(recursive=True)) - before
        if os.geteuid() == 0:
            display = re.search(r"DISPLAY=(:\d+)", capfd.readouterr().err)[1]
            probe = ["xprop", "-root", "-display", display]
            assert subprocess.run(probe, capture_output=True).returncode == 0
            assert subprocess.run(probe, capture_output=True, user=65534).returncode != 0
        desktop.press("enter")
        eventually(lambda: not desktop.windows().facts["windows"])
    assert events == []
    assert {p.name() for p in living(started)} <= {"stdbuf", "xinput"}


def test_a_private_desktop_has_its_own_tree_and_dies_with_us(desk, env):
    program = "sleep 60 | " + shlex.join([*forms.COMMAND, "Form", "50", "50"])
    script = f"""
import time, trueaim
d = trueaim.connect("private", program={shlex.join(["sh", "-c", program])!r})
while d.perform("elements").refusal: time.sleep(0.05)
print(d.elements("save").facts["elements"][0]["name"], flush=True)
time.sleep(60)"""
    process = desk.spawn(sys.executable, "-c", script, env=env, stdout=subprocess.PIPE)
    assert process.stdout.readline() == b"Save\n"
    started = psutil.Process(process.pid).children(recursive=True)
    assert {"Xvfb", "openbox"} <= {p.name() for p in started}
    process.kill()
    eventually(lambda: not living(started))
    desk.stop(process)


@pytest.mark.parametrize("program", ["no-such-program", "false"])
def test_a_program_that_does_not_start_is_named(program):
    with trueaim.connect("private", program=program) as desktop:
        result = desktop.perform("screenshot")
    assert result.refusal == "unavailable"
    assert program in result.text


def test_masking_hides_none_of_what_a_capture_can_tell():
    assert {name for name in vars(Capture) if name[0] != "_"} <= set(vars(MaskedCapture))
