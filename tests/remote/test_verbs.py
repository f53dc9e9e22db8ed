"""The installed command against a real desktop. Every call is a process of its own."""

import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.rig.desk import Desk, eventually
from tests.rig.sight import find, pixels
from tests.rig.terminal import Terminal
from tests.suite.behaviour import UNICODE, YELLOW
from tests.suite.page import PageStage
from trueaim import Frame, cli
from trueaim.aim.geometry import Rect
from trueaim.cli.verb_words import read_arguments, silent_parser
from trueaim.errors import BadInput
from trueaim.protocol.actions import ACTIONS
from trueaim.remote import saved_images, user_folder


def image(result):
    return Path(result["path"]).read_bytes()


def test_frames_carry_over_from_call_to_call(shell, browser):
    stage = PageStage(None, browser)
    caption, path = shell.script("trueaim screenshot").splitlines()[-2:]
    assert Path(path).stem in caption
    zoom = shell.json("zoom", 60, 30, 120, 120)
    field = find(Path(path).read_bytes(), YELLOW)
    hit = shell.json("click", *find(image(zoom)), "--frame", zoom["frame"])
    assert (hit["status"], hit["verdict"], stage.state()["hits"]) == (0, "changed", 1)
    shell.json("click", "--x", field[0], "--y", field[1], "--frame", Path(path).stem)
    assert shell.json("type", UNICODE)["verdict"] == "changed"
    assert eventually(lambda: stage.state()["text"] == UNICODE)
    assert len(shell.loops()) == 1


def test_sockets_and_images_are_private_and_quit_ends_the_loop(shell):
    shell.script("umask 0; trueaim screenshot")
    everything = [shell.private, *shell.private.rglob("*")]
    assert any(path.is_socket() for path in everything)
    assert [path for path in everything if path.stat().st_mode & 0o077] == []
    [loop] = shell.loops()
    assert loop.net_connections("inet") == []
    assert "ended: 1" in shell.script("trueaim quit")
    assert not any(path.is_socket() for path in everything)
    eventually(lambda: not shell.loops())


def test_a_folder_that_others_can_enter_is_not_used(shell):
    shell.private.mkdir()
    shell.private.chmod(0o755)
    assert "only you can open" in shell.json("screenshot")["text"]
    assert list(shell.private.iterdir()) == []


def test_a_file_in_place_of_a_folder_is_named(shell):
    shell.private.touch()
    assert f"{shell.private} is not a folder" in shell.json("screenshot")["text"]
    shell.env["XDG_RUNTIME_DIR"] = str(shell.private)
    done = shell.run("trueaim", "screenshot")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert str(shell.private) in done.stderr


@pytest.mark.parametrize("folder", ["~nobody-of-that-name/steps", "/dev/null"])
def test_a_trace_folder_that_cannot_be_used_is_bad_input(shell, folder):
    result = shell.json("screenshot", "--trace", folder)
    assert (result["status"], "trace: cannot" in result["text"]) == (2, True)


def test_options_and_displays_each_get_their_own_loop(shell):
    shell.json("screenshot")
    narrow = shell.json("screenshot", "--max-edge", 640)
    assert pixels(image(narrow)).shape[1] == 640
    assert len(shell.loops()) == 1
    zoom = ("zoom", 0, 0, 50, 50, "--frame", narrow["frame"])
    elsewhere = shell.json(*zoom, "--read-only")
    assert (elsewhere["status"], elsewhere["refusal"]) == (1, "bad_frame")
    assert "same target and options" in elsewhere["text"]
    with Desk(800, 600, manager=False) as other:
        shell.env["DISPLAY"] = other.name
        assert pixels(image(shell.json("screenshot"))).shape[:2] == (600, 800)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_ending_the_client_cancels_its_action(shell, desk, how):
    shot = shell.json("screenshot")

    def as_at_a_terminal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    hold = ("trueaim", "press", "shift", "--hold-seconds", 100)
    with shell.start(*hold, preexec_fn=as_at_a_terminal) as client:
        eventually(desk.held)
        client.send_signal(how)
        assert client.wait() == (130 if how == signal.SIGINT else -how)
    eventually(lambda: not desk.held())
    assert shell.json("zoom", 0, 0, 50, 50, "--frame", shot["frame"])["status"] == 0


def test_a_held_button_outlasts_its_call_but_not_the_idle_loop(shell, desk):
    shell.env["TRUEAIM_IDLE_SECONDS"] = "2"
    assert "Still held" in shell.json("button", "down")["text"]
    assert desk.held()
    eventually(lambda: not shell.loops())
    assert desk.held() == []
    assert [path.name for path in shell.private.iterdir() if path.is_socket()] == []


def test_calls_that_start_together_share_a_loop_and_a_killed_one_is_replaced(shell):
    clients = [shell.start("trueaim", "screenshot") for _ in range(3)]
    assert all(client.communicate()[0] for client in clients)
    [loop] = shell.loops()
    loop.kill()
    assert shell.json("screenshot")["status"] == 0


def test_a_loop_that_cannot_start_says_why(shell):
    shell.env["TRUEAIM_IDLE_SECONDS"] = "soon"
    assert "whole number" in shell.json("screenshot")["text"]


def test_keys_never_reach_the_terminal_that_runs_the_verbs(shell, desk):
    with Terminal(desk) as terminal:
        shell.json("screenshot")
        shell.env["WINDOWID"] = terminal.window
        assert shell.json("type", "x")["refusal"] == "host_focused"
        del shell.env["WINDOWID"]
        shell.json("type", "y", "--frame", shell.json("screenshot")["frame"])
        assert eventually(lambda: terminal.text) == "y"


def test_only_the_first_verb_loads_a_parser_and_none_loads_a_heavy_library(shell):
    def loaded(*words):
        done = shell.run(sys.executable, "-X", "importtime", "-m", "trueaim", *words)
        assert done.returncode == 0
        names = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
        return names & {"numpy", "cv2", "mcp", "pydantic", "argparse", "logging"}

    assert loaded("--help") == loaded("screenshot") == {"pydantic", "argparse", "logging"}
    assert loaded("screenshot", "--max-edge", "640") == set()


def test_help_and_usage_come_although_a_loop_is_running(shell):
    shell.json("screenshot")
    assert shell.script("trueaim click --help").startswith("usage: trueaim click")
    for words in (["click", "--x"], ["clack"]):
        done = shell.run("trueaim", *words)
        assert (done.returncode, done.stderr[:6]) == (2, "usage:")
    assert shell.json("screenshot", "--max-edge", 3)["refusal"] == "bad_input"


def test_paths_and_standard_input_are_the_callers_not_the_loops(shell, tmp_path):
    traces = tmp_path / "traces"
    shell.json("screenshot", "--trace", traces)
    (tmp_path / "list.json").write_text('[{"action": "windows"}]')
    for source in ("list.json", "- < list.json"):
        printed = shell.script(f"cd {tmp_path}; trueaim steps --trace traces --json {source}")
        assert json.loads(printed)["steps"][0]["ran"]
    assert len(shell.loops()) == len(list(traces.iterdir())) == 1


def test_a_loop_that_dies_during_an_action_is_reported_and_not_asked_again(shell, desk):
    shell.json("screenshot")
    with shell.start("trueaim", "press", "shift", "--hold-seconds", 100, "--json") as client:
        eventually(desk.held)
        shell.loops()[0].kill()
        assert "may or may not" in json.loads(client.communicate()[0])["text"]
    assert (client.returncode, shell.loops()) == (1, [])
    eventually(lambda: not desk.held())


def test_one_agents_keys_do_not_follow_anothers_click(shell, browser):
    browser.show("<input id=a autofocus><p><textarea id=b cols=60 rows=20></textarea>")
    frame = shell.json("screenshot")["frame"]
    script = "trueaim screenshot >/dev/null; trueaim click 100 100 --json; read done"
    with shell.start("sh", "-c", script, stdin=subprocess.PIPE) as other:
        assert json.loads(other.stdout.readline())["verdict"] == "changed"
        assert "another agent" in shell.json("type", "lost", "--frame", frame)["text"]
        assert shell.json("press", "escape")["status"] == 0
        frame = shell.json("screenshot")["frame"]
        shell.script(f"trueaim type se --frame {frame}; true")
        shell.script(f"trueaim type en --frame {frame}; true")
    assert browser.js("[a.value, b.value]") == ["", "seen"]


def test_a_stalled_loop_does_not_hold_up_the_others(shell):
    shell.json("screenshot", "--read-only")
    [stalled] = shell.loops()
    stalled.suspend()
    try:
        assert shell.json("screenshot")["status"] == 0
    finally:
        stalled.resume()


def test_every_command_but_the_verbs_is_kept_from_the_loops(capsys):
    with pytest.raises(SystemExit):
        cli.main(["no-such-command"])
    offered = re.findall(r"\w+", capsys.readouterr().err.partition("choose from")[2])
    assert sorted(offered) == sorted([*cli.NOT_VERBS, *ACTIONS])


def test_quit_deletes_the_images(shell):
    image = Path(shell.json("screenshot")["path"])
    assert image.exists()
    shell.script("trueaim quit")
    assert not image.exists()


def test_only_the_latest_images_are_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(user_folder, "folder", lambda: tmp_path)
    for name in [*range(saved_images.MOST_IMAGES + 5), "../a"]:
        last = saved_images.save(Frame(f"f{name}", "zoom", Rect(0, 0, 1, 1), 1, 1))
    kept = list((tmp_path / "images").iterdir())
    assert (len(kept), last in kept) == (saved_images.MOST_IMAGES, True)


def asked(words):
    arguments = read_arguments(*silent_parser().parse_known_args(words), read=None)
    return {name: value for name, value in arguments.items() if value is not None}


@pytest.mark.parametrize(
    ("words", "arguments"),
    [
        (["click", "--frame", "a1", "-3", "4"], {"x": "-3", "y": "4", "frame": "a1"}),
        (["click", "--click-target", "OK", "--target", ":9"], {"target": "OK"}),
        (["scroll", "down", "5"], {"direction": "down", "amount": "5"}),
        (["type", "--", "-rf"], {"text": "-rf"}),
        (["type", "[1]"], {"text": "[1]"}),
        (["drag", "--via", "[[1, 2]]"], {"via": [[1, 2]]}),
    ],
)
def test_words_become_arguments(words, arguments):
    assert asked(words) == arguments


@pytest.mark.parametrize("words", [["click", "1", "2", "--x", "3"], ["drag", "--via", "[[1,"]])
def test_unclear_words_ask_nothing(words):
    with pytest.raises(BadInput):
        asked(words)


@pytest.mark.parametrize("name", ACTIONS)
def test_every_action_is_a_verb_with_every_argument(name, capsys):
    with pytest.raises(SystemExit, match="0"):
        cli.main([name, "--help"])
    usage = capsys.readouterr().out
    assert all(f"-{field.replace('_', '-')}" in usage for field in ACTIONS[name].arguments())


def test_rules_hold_although_a_free_loop_is_running(shell, browser):
    browser.show("")
    shell.json("screenshot")
    assert shell.json("type", "a", "--read-only")["refusal"] == "read_only"
    assert shell.json("type", "b", "--confirm", "input")["refusal"] == "unapproved"
    for text, answer, status in (("c", b"n\n", 1), ("d", b"y\n", 0)):
        keyboard, terminal = os.openpty()
        os.write(keyboard, answer)
        frame = shell.json("screenshot", "--confirm", "input")["frame"]
        words = ("type", text, "--confirm", "input", "--frame", frame)
        done = shell.run("trueaim", *words, stdin=terminal)
        os.close(keyboard), os.close(terminal)
        assert (done.returncode, "[y/N]" in done.stderr) == (status, True)
    stopped = shell.json("type", "e")
    assert "another agent" in stopped["text"]
    shell.json("type", "e", "--frame", stopped["frame"])
    assert [event["key"] for event in browser.events("keydown")] == ["d", "e"]


def test_a_result_is_printed_even_if_the_output_cannot_encode_it(shell, browser):
    """As on Windows, where a pipe gets the local code page."""
    browser.show("<title>价格</title>")
    shell.env["PYTHONIOENCODING"] = "cp1252"
    assert eventually(lambda: r"\u4ef7\u683c" in shell.script("trueaim windows"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_list_is_read_from_a_file_as_editors_save_it(shell, browser, tmp_path, encoding):
    stage, shot = PageStage(None, browser), shell.json("screenshot")
    x, y = find(image(shot), YELLOW)
    steps = (
        f'[{{"action": "click", "x": {x}, "y": {y}}},\r\n{{"action": "type", "text": "café"}}]\r\n'
    )
    (tmp_path / "steps.json").write_bytes(steps.encode(encoding))
    result = shell.json("steps", tmp_path / "steps.json", "--frame", shot["frame"])
    expected = (2, "") if encoding == "cp1252" else (0, "café")
    assert (result["status"], stage.state()["text"]) == expected
    assert ("UTF-8" in result["text"]) == (encoding == "cp1252")


def test_a_press_whose_image_cannot_be_saved_still_gets_its_verdict(shell, browser):
    browser.show("<script>onmousedown = () => document.body.append('pressed')</script><body>")
    shot = shell.json("screenshot")
    images = Path(shot["path"]).parent
    images.rename(images.with_name("elsewhere"))
    images.touch()
    result = shell.json("click", 300, 300, "--frame", shot["frame"])
    images.unlink()
    assert (result["status"], result["verdict"], len(browser.presses())) == (0, "changed", 1)
    assert "could not be saved" in result["text"]
