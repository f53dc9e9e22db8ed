"""A real ssh and sshd on loopback. The page and the X server say what arrived."""

import getpass
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

import trueaim
from tests.rig.desk import eventually
from tests.rig.sight import find
from tests.rig.ssh import script
from tests.rig.sway import Sway
from tests.suite.page import PageStage
from trueaim import cli
from trueaim.system.halt import Halt


@pytest.fixture
def target(desk):
    return f"ssh://far?display={desk.name}"


@pytest.fixture
def remote(sshd, target):
    with trueaim.connect(target, allow_input=True) as desktop:
        yield desktop


def our_ssh():
    [ssh] = [child for child in psutil.Process().children() if child.name() == "ssh"]
    return ssh


def hit_the_dot(desktop, browser):
    stage = PageStage(desktop, browser)
    desktop.screenshot()
    desktop.click(*find(desktop.zoom(60, 30, 120, 120).frame.png))
    assert stage.state()["hits"] == 1


def refusal(target, **options):
    with trueaim.connect(target, **options) as desktop:
        result = desktop.perform("screenshot")
    assert result.refusal == "unavailable"
    return result.text


def test_our_package_is_sent_past_a_trueaim_that_differs_and_removed(bare_sshd, target, browser):
    bare_sshd.install("uv")
    script(bare_sshd.bin / "trueaim", "echo trueaim pipe 0123456789abcdef; read opening")
    with trueaim.connect(target, allow_input=True) as desktop:
        hit_the_dot(desktop, browser)
        assert len(list(bare_sshd.tmp.glob("trueaim-sent-*/trueaim/py.typed"))) == 1
    assert not list(bare_sshd.tmp.glob("trueaim*"))
    assert not list((bare_sshd.root / "home").rglob("*.py"))
    eventually(lambda: not bare_sshd.sessions())


def test_with_neither_trueaim_nor_uv_the_error_says_what_to_install(bare_sshd, target):
    assert "Install uv on far" in refusal(target)


def test_with_no_ssh_the_error_says_so(monkeypatch, tmp_path, target):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "Install the OpenSSH client" in refusal(target)


def test_user_and_port_in_the_target_and_a_talkative_login(sshd, desk):
    launcher = sshd.bin / "trueaim"
    script(launcher, "echo Welcome; printf 'no newline'\n" + launcher.read_text())
    address = f"{getpass.getuser()}@127.0.0.1:{sshd.port}"
    with trueaim.connect(f"ssh://{address}?display={desk.name}") as desktop:
        assert desktop.screenshot().frame.region == (0, 0, desk.width, desk.height)


@pytest.mark.parametrize("known", ["unknown", "changed"])
def test_a_host_key_is_checked_whatever_the_configuration_says(sshd, target, known):
    sshd.configure("StrictHostKeyChecking no")
    sshd.trust("stranger") if known == "changed" else sshd.known_hosts.write_text("")
    before = sshd.known_hosts.read_text()
    assert "host key is unknown or has changed" in refusal(target)
    assert "Accepted" not in sshd.log
    assert sshd.known_hosts.read_text() == before


def test_a_refused_login_names_the_command_to_try(sshd, target):
    (sshd.root / "user.pub").write_text("")
    text = refusal(target)
    assert "`ssh far`" in text
    assert "Permission denied" in text


def test_a_missing_display_names_the_part_of_the_target_to_add(sshd):
    assert "?display=:0" in refusal("ssh://far")


def test_no_port_is_opened_even_by_the_users_own_forwards(sshd, remote):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        spare = probe.getsockname()[1]
    sshd.configure(f"LocalForward 127.0.0.1:{spare} 127.0.0.1:{sshd.port}")
    remote.screenshot()
    links = [link for p in [our_ssh(), *sshd.sessions()] for link in p.net_connections("inet")]
    assert {link.status for link in links} == {psutil.CONN_ESTABLISHED}


def test_allowing_input_is_logged(sshd, target, capsys):
    trueaim.connect(target, allow_input=True).close()
    assert "--allow-input" in capsys.readouterr().err


def test_values_that_json_would_bend_are_refused_before_they_cross(remote, browser):
    browser.show("")
    remote.screenshot()
    nowhere = dict.fromkeys("xy", float("nan"))
    assert remote.perform("click", nowhere).refusal == "bad_input"
    assert remote.perform("type", {"text": "a\udc80"}).refusal == "bad_input"
    assert browser.events() == []


def test_a_cancelled_action_lets_go_and_the_frames_survive(remote, desk):
    shot, cancel = remote.screenshot(), threading.Event()
    with ThreadPoolExecutor() as pool:
        hold = {"keys": "shift", "hold_seconds": 100}
        holding = pool.submit(remote.perform, "press", hold, cancel=cancel)
        eventually(desk.held)
        cancel.set()
    assert holding.result().refusal == "cancelled"
    assert desk.held() == []
    assert remote.zoom(0, 0, 50, 50, shot).action == "zoom"


@pytest.fixture
def stop():
    """The near side's own halt. The far side has another home, and so cannot see it."""
    yield lambda: cli.main(["stop"])
    Halt().lift()


@pytest.mark.parametrize("meanwhile", [None, "wait"])
@pytest.mark.parametrize(("action", "what"), [("key", {"keys": "shift"}), ("button", {})])
def test_our_halt_lets_go_of_what_is_held_there(remote, desk, stop, action, what, meanwhile):
    remote.perform(action, what | {"state": "down"})
    if meanwhile:
        ThreadPoolExecutor().submit(remote.perform, meanwhile, {"seconds": 100})
    assert desk.held()
    stop()
    eventually(lambda: not desk.held())
    assert remote.perform(action, what | {"state": "down"}).refusal == "halted"
    assert remote.zoom(0, 0, 50, 50, remote.screenshot()).frame
    assert desk.held() == []


def test_our_halt_ends_an_action_there_until_it_is_lifted(remote, desk, browser, stop):
    browser.show("")
    shot = remote.screenshot()
    with ThreadPoolExecutor() as pool:
        holding = pool.submit(remote.perform, "press", {"keys": "shift", "hold_seconds": 100})
        eventually(desk.held)
        stop()
    assert (holding.result().refusal, desk.held()) == ("halted", [])
    assert remote.perform("type", {"text": "a"}).refusal == "halted"
    assert remote.zoom(0, 0, 50, 50, shot).frame
    Halt().lift()
    remote.type("b")
    assert [event["key"] for event in browser.events("keydown")] == ["Shift", "b"]


def test_a_dropped_link_lets_go_and_repeats_nothing(remote, desk, browser):
    browser.show("")
    shot = remote.screenshot()
    with ThreadPoolExecutor() as pool:
        holding = pool.submit(remote.perform, "press", {"keys": "shift", "hold_seconds": 100})
        eventually(desk.held)
        our_ssh().kill()
    assert holding.result().refusal == "unavailable"
    assert "may or may not" in holding.result().text
    eventually(lambda: not desk.held())
    remote.screenshot()
    assert remote.perform("click", {"x": 5, "y": 5, "frame": shot.frame.id}).refusal == "bad_frame"
    assert [event["type"] for event in browser.events()] == ["keydown", "keyup"]


def test_a_link_that_goes_silent_lets_go_and_the_next_input_is_refused(remote, desk, browser):
    browser.show("")
    remote.screenshot()
    remote.key("shift", "down")
    ssh = our_ssh()
    assert desk.held()
    ssh.suspend()
    try:
        eventually(lambda: not desk.held(), 40)
    finally:
        ssh.resume()
    eventually(lambda: ssh.status() == psutil.STATUS_ZOMBIE)
    result = remote.perform("type", {"text": "a"})
    assert (result.refusal, "nothing was sent" in result.text) == ("unavailable", True)
    assert [event["key"] for event in browser.events("keydown")] == ["Shift"]


def test_doctor_runs_on_the_far_side(sshd, target, desk, browser, capsys):
    assert cli.main(["doctor", "--target", target]) == 0
    report = capsys.readouterr().out
    assert f"desktop: X11 on {desk.name}" in report
    assert "Xvfb is missing" in report


def test_the_windows_route_runs_an_exe_over_the_same_pipe(sshd, browser, local):
    """A script stands in for the program that WSL would start on Windows."""
    (sshd.root / "near/trueaim.exe").symlink_to(sshd.bin / "trueaim")
    with trueaim.connect("windows") as desktop:
        hit_the_dot(desktop, browser)
    assert "Accepted" not in sshd.log


def test_input_needs_permission_and_the_question_is_asked_on_this_side(sshd, target, browser):
    browser.show("")
    with trueaim.connect(target) as desktop:
        assert desktop.perform("type", {"text": "a"}).refusal == "read_only"
    answers = iter([False, True])
    with trueaim.connect(target, confirm="input", ask=lambda _: next(answers)) as desktop:
        assert desktop.perform("type", {"text": "b"}).refusal == "unapproved"
        desktop.type("c")
    assert [event["key"] for event in browser.events("keydown")] == ["c"]


def test_a_trace_is_written_on_this_side_only(sshd, target, browser, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with trueaim.connect(target, allow_input=True, trace="steps") as desktop:
        hit_the_dot(desktop, browser)
        [loop] = [p for p in sshd.sessions() if p.cmdline()[-1:] == ["pipe"]]
        assert not Path(loop.cwd(), "steps").exists()
    assert cli.main(["report", "steps", "--output", "report.html"]) == 0
    assert '"changed"' in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_wayland_desktop_is_reached_by_its_socket(sshd):
    with Sway((1280, 720, 1)) as sway, sway.browser() as browser:
        target = f"ssh://far?display={sway.socket}"
        with trueaim.connect(target, allow_input=True) as desktop:
            hit_the_dot(desktop, browser)
