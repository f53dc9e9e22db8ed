"""Tracing real actions in Chromium."""

import os
import signal
import subprocess
import sys

import trueaim
from tests.rig.desk import eventually
from tests.rig.mcp import RawServer
from tests.rig.sight import pixels
from tests.trace import made, story
from trueaim.trace.causes import cause
from trueaim.trace.reader import read_trace
from trueaim.trace.report import write_report

KILLED = """
import os, signal, sys, trueaim
desktop = trueaim.connect(sys.argv[1], trace=sys.argv[2])
shot = desktop.screenshot()
desktop.click(137, 97, shot)
desktop.click(137, 157, shot)
os.kill(os.getpid(), signal.SIGKILL)
"""


def test_each_kind_of_miss_gets_its_cause(desk, browser, tmp_path):
    numbers = story.tell(desk, browser, tmp_path)
    (run,) = (trace := read_trace(tmp_path)).runs
    assert not trace.warnings
    steps = {name: run.entries[number - 1] for name, number in numbers.items()}
    found = {name: cause(steps[name], run.entries[n:]) for name, n in numbers.items()}
    expected = {
        "near": "Near miss",
        "hit": None,
        "misread": "Wrong frame",
        "outside": "Wrong frame",
        "neighbour": "Wrong target",
        "disabled": "No response",
        "slow": "Late effect",
        "stale": "Stale frame",
        "wide": None,
    }
    assert {name: found[name] and found[name].title for name in expected} == expected
    assert found["near"].text.startswith("9 px left of a 13 px control")

    # A page does not hear of a press on a disabled button.
    heard = [entry.record for name, entry in steps.items() if name != "disabled"]
    assert [r.aim.measured for r in heard if r.presses and not r.refusal] == browser.presses()
    (pair,) = steps["hit"].pairs
    middle = 146 - pair.region.y, 206 - pair.region.x
    colours = [pixels((run.folder / n).read_bytes())[middle] for n in (pair.before, pair.after)]
    assert list(map(tuple, colours)) == [(255, 255, 255), (0x11, 0x77, 0xEE)]

    write_report(tmp_path, tmp_path / "page.html")
    for path in tmp_path.rglob("*.*"):
        assert story.SECRET.encode() not in path.read_bytes()


def test_the_clipboard_and_window_titles_stay_out(desk, browser, tmp_path):
    browser.show(f"<title>{story.SECRET}</title>")
    with trueaim.connect(desk.name, trace=tmp_path, read_clipboard=True) as desktop:
        desktop.perform("clipboard", {"text": story.SECRET})
        assert story.SECRET in desktop.perform("clipboard").text
        eventually(lambda: story.SECRET in desktop.perform("windows").text)
    lines = made.lines(tmp_path)
    assert [line["action"] for line in lines[1:4]] == ["clipboard", "clipboard", "windows"]
    assert story.SECRET not in str(lines)


def test_a_kill_loses_no_action_that_returned(desk, browser, tmp_path):
    browser.show(story.PAGE)
    done = subprocess.run([sys.executable, "-c", KILLED, desk.name, tmp_path], check=False)
    assert done.returncode == -signal.SIGKILL
    (run,) = read_trace(tmp_path).runs
    assert [entry.record.aim.screen for entry in run.entries[1:]] == browser.presses()
    assert len(run.entries) == 3
    for entry in run.entries:
        (image,) = entry.record.frames
        assert pixels((run.folder / image.file).read_bytes()).shape[1] == image.width


def test_two_mcp_servers_share_a_folder(desk, browser, tmp_path):
    browser.show(story.PAGE)
    options = desk.env, "--trace", str(tmp_path)
    with RawServer(*options) as first, RawServer(*options) as second:
        first.call("screenshot")
        second.call("keyboard_type", text=story.SECRET, speed=2)
        first.call("mouse_click", x=137, y=97)
    runs = read_trace(tmp_path).runs
    outcomes = {tuple(e.record.refusal or e.record.verdict for e in run.entries) for run in runs}
    assert outcomes == {(None, "changed"), ("bad_input",)}


def test_a_failing_disk_leaves_the_result_true(desk, browser, tmp_path, caplog):
    browser.show(story.PAGE)
    with trueaim.connect(desk.name, trace=tmp_path / "trace") as desktop:
        (tmp_path / "trace").rmdir()
        (tmp_path / "trace").touch()
        desktop.screenshot()
        result = desktop.click(137, 97)
    assert (result.verdict, browser.presses()) == ("changed", [(206, 146)])
    assert pixels(result.frame.png).shape == (375, 600, 3)
    assert "will have gaps" in caplog.text


def test_without_the_option_no_picture_or_log_is_written(desk, browser, tmp_path):
    browser.show(story.PAGE)
    homes = dict.fromkeys(("HOME", "TMPDIR"), str(tmp_path))
    script = KILLED.replace(", trace=sys.argv[2]", "")
    command = [sys.executable, "-c", script, desk.name]
    subprocess.run(command, cwd=tmp_path, env=os.environ | homes, check=False)
    assert len(browser.presses()) == 2
    assert not [path for path in tmp_path.rglob("*") if path.suffix in (".png", ".jsonl")]
