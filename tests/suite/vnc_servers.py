"""The VNC servers that CI lacks. Run it with scripts/test-vnc."""

import struct
from pathlib import Path

import pytest

import trueaim
from tests.rig.desk import eventually
from tests.rig.sway import Sway
from tests.rig.vnc import await_port, free_port
from tests.suite.behaviour import YELLOW, Behaviour, look
from tests.suite.page import PageStage

ASCII = "".join(map(chr, range(32, 127)))


@pytest.fixture(scope="module")
def x11vnc(desk):
    port = free_port()
    desk.spawn(*f"x11vnc -forever -shared -nopw -noipv6 -localhost -rfbport {port}".split())
    await_port(port)
    return f"vnc://127.0.0.1:{port}"


@pytest.fixture(scope="module")
def wayvnc():
    with Sway((1280, 720, 1)) as sway, sway.browser() as browser:
        sway.spawn("wayvnc", "127.0.0.1", str(port := free_port()))
        await_port(port)
        yield f"vnc://127.0.0.1:{port}", browser


class WithoutClipboard(Behaviour):
    ascii_only = True

    def test_caps_lock_does_not_alter_text(self, stage):
        stage.desktop.click(*look(stage, YELLOW))
        stage.desktop.press("capslock")
        stage.desktop.type("Hello, 1!")
        stage.desktop.press("capslock")
        assert stage.state()["text"] == "Hello, 1!"


class TestX11vnc(WithoutClipboard):
    @pytest.fixture
    def stage(self, x11vnc, browser):
        with trueaim.connect(x11vnc, allow_input=True) as desktop:
            yield PageStage(desktop, browser)


class TestWayvnc(WithoutClipboard):
    @pytest.fixture
    def stage(self, wayvnc):
        target, browser = wayvnc
        with trueaim.connect(f"{target}?keyboard=us", allow_input=True) as desktop:
            yield PageStage(desktop, browser)

    def test_with_no_layout_named_text_is_exact_or_refused(self, wayvnc):
        target, browser = wayvnc
        with trueaim.connect(target, allow_input=True) as desktop:
            stage = PageStage(desktop, browser)
            desktop.click(*look(stage, YELLOW))
            assert desktop.perform("type", {"text": ASCII}).refusal == "untypable"
            desktop.type(ASCII.replace("$", ""))
        eventually(lambda: stage.state()["text"] == ASCII.replace("$", ""), 5)


class TestQemu:
    @pytest.fixture
    def guest(self, desk, tmp_path):
        """The target, and a function that gives all that the guest has reported."""
        source, port = Path(__file__).parents[1] / "rig/qemu_guest.s", free_port()
        desk.run("as", "-o", "guest.o", source, cwd=tmp_path)
        desk.run("objcopy", "-O", "binary", "guest.o", "disk", cwd=tmp_path)
        options = "-nic none -drive file=disk,format=raw -debugcon file:log -display none"
        command = f"qemu-system-x86_64 {options} -vnc 127.0.0.1:{port - 5900}"
        (log := tmp_path / "log").touch()
        machine = desk.spawn(*command.split(), cwd=tmp_path)
        eventually(log.read_bytes, 60)
        yield f"vnc://127.0.0.1:{port}", lambda: log.read_bytes()[1:]
        desk.stop(machine)

    def test_a_click_and_a_key(self, guest):
        target, reported = guest
        with trueaim.connect(target, allow_input=True) as desktop:
            desktop.wait(until="still")
            assert desktop.click(500, 300, desktop.screenshot()).verdict == "changed"
            assert desktop.press("KP_Add").verdict == "changed"
            assert desktop.perform("press", {"keys": "ctrl+a"}).refusal == "untypable"
            assert desktop.perform("type", {"text": "y"}).refusal == "untypable"
        star, x, y, key = struct.unpack("<cHHc", reported())
        assert (star, round(x * 720 / 2**16), round(y * 400 / 2**16), key) == (b"*", 500, 300, b"+")

    def test_text_is_exact_once_the_layout_is_named_even_under_caps_lock(self, guest):
        target, reported = guest
        with trueaim.connect(f"{target}?keyboard=us", allow_input=True) as desktop:
            desktop.press("capslock")
            assert desktop.perform("type", {"text": "aé"}).refusal == "untypable"
            desktop.type(ASCII)
        eventually(lambda: len(reported()) >= len(ASCII), 5)
        assert reported() == ASCII.encode()
