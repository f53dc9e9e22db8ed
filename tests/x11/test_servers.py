"""X servers other than a plain Xvfb at depth 24."""

import io
import os
import secrets
import signal
import subprocess
from contextlib import contextmanager

import pytest
from PIL import Image

import trueaim
from tests.rig.desk import Desk, eventually
from tests.rig.mcp import RawServer
from tests.rig.terminal import Terminal

VNC = "Xtigervnc -geometry 802x600 -depth 24 -rfbport -1 -SecurityTypes None"


class Server:
    def __init__(self, command):
        ready, announce = os.pipe()
        options = f"-nolisten tcp -noreset -displayfd {announce}"
        self.process = subprocess.Popen(
            f"{command} {options}".split(), pass_fds=[announce], stderr=subprocess.DEVNULL
        )
        os.close(announce)
        with os.fdopen(ready) as pipe:
            self.name = f":{int(pipe.readline())}"

    def close(self):
        self.process.terminate()
        self.process.wait()


@contextmanager
def frozen(desk):
    desk.server.process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        desk.server.process.send_signal(signal.SIGCONT)


def colour_at(shot, point):
    return Image.open(io.BytesIO(shot.frame.png)).convert("RGB").getpixel(point)


@pytest.mark.parametrize(
    "command",
    [
        VNC,
        "Xvfb -screen 0 801x600x16",
        "Xvfb -screen 0 801x600x30",
        "Xvfb -screen 0 801x600x24 -extension MIT-SHM",
    ],
)
def test_colours_and_typing(command):
    with (
        Desk(server=Server(command)) as desk,
        Terminal(desk, "20x5+10+10") as terminal,
        trueaim.connect(desk.name) as desktop,
    ):
        desk.run("xsetroot", "-solid", "#ff8020")
        assert colour_at(desktop.screenshot(), (799, 590)) == pytest.approx((255, 128, 32), abs=4)
        desktop.type("Hi é中")
        assert terminal.text == "Hi é中"


def test_the_second_screen():
    server = Server("Xvfb -screen 0 800x600x24 -screen 1 800x600x24")
    with Desk(server=server) as desk, Terminal(desk) as unseen:
        desk.env["DISPLAY"] = f"{desk.name}.1"
        with trueaim.connect(desk.env["DISPLAY"]) as desktop:
            desk.run("xsetroot", "-solid", "#0000ff")
            assert colour_at(desktop.screenshot(), (100, 100)) == (0, 0, 255)
            assert desktop.perform("type", {"text": "a"}).refusal == "focus_moved"
            events = desk.spawn("xev", "-root", "-event", "button", stdout=subprocess.PIPE)
            eventually(lambda: "ButtonPress" in desk.run("xwininfo", "-root", "-events"))
            desktop.click(100, 120, desktop.screenshot())
            events.terminate()
            assert b"root:(100,120)" in events.stdout.read()
        assert unseen.text == ""


def test_an_authority_file_with_only_a_wildcard(tmp_path, monkeypatch):
    scheme, authority = b"MIT-MAGIC-COOKIE-1", tmp_path / "authority"
    authority.write_bytes(b"\xff\xff\0\0\0\0\0\x12" + scheme + b"\0\x10" + secrets.token_bytes(16))
    monkeypatch.setenv("XAUTHORITY", str(tmp_path / "none"))
    server = Server(f"Xvfb -auth {authority}")
    with Desk(server=server, manager=False), trueaim.connect(server.name) as desktop:
        assert desktop.perform("screenshot").refusal == "unavailable"
        monkeypatch.setenv("XAUTHORITY", str(authority))
        assert desktop.screenshot().frame


def test_a_frozen_server_is_an_error_and_keys_are_let_go_when_it_thaws(desk, desktop):
    desktop.key("ctrl", "down")
    with frozen(desk):
        assert "is not answering" in desktop.perform("screenshot").text
    eventually(lambda: not desk.held())
    assert desktop.screenshot().frame


@pytest.mark.parametrize("ending", ["stdin", "signal"])
def test_the_mcp_server_ends_while_the_x_server_is_frozen(desk, ending):
    with RawServer(desk.env) as server:
        assert not server.call("screenshot").get("isError")
        with frozen(desk):
            server.start(1, "screenshot")
            (server.process.stdin.close if ending == "stdin" else server.process.terminate)()
            server.process.wait(30)
