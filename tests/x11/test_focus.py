import json
import sys

import pytest

import trueaim
from tests.rig.desk import eventually
from tests.rig.terminal import Terminal

AGENT = """
import json, subprocess, sys, threading, time, trueaim, os
def stream():
    while True:
        print(os.urandom(20).hex()); time.sleep(0.13)
def activate(window):
    subprocess.run(["xdotool", "windowactivate", "--sync", window], check=True)
with trueaim.connect() as desktop:
    activate(os.environ["WINDOWID"])
    desktop.screenshot()
    results = [desktop.perform("type", {"text": "never"})]
    activate(sys.argv[1])
    desktop.screenshot()
    activate(os.environ["WINDOWID"])
    results.append(desktop.perform("type", {"text": "given back"}))
    threading.Timer(0.1, stream).start()
    results.append(desktop.perform("press", {"keys": "shift"}))
with open(sys.argv[2] + ".part", "w") as out:
    json.dump([result.refusal or result.verdict for result in results], out)
os.rename(out.name, sys.argv[2])
"""


def test_keys_are_refused_when_another_window_has_taken_the_focus(desk, desktop):
    with Terminal(desk) as first:
        desktop.screenshot()
        with Terminal(desk, "80x24+700+40") as thief:
            with pytest.raises(trueaim.Refused, match="taken the keyboard focus") as refusal:
                desktop.type("secret")
            assert refusal.value.result.frame
            desktop.type("seen")
            assert (first.text, thief.text) == ("", "seen")


def test_the_host_is_never_typed_into_and_its_output_is_no_effect(desk, tmp_path):
    report = tmp_path / "report.json"
    with Terminal(desk) as target:
        agent = (sys.executable, "-c", AGENT, target.window, report)
        host = desk.spawn("xterm", "-geometry", "80x24+700+400", "-e", *agent)
        eventually(report.exists, 60)
        desk.stop(host)
        assert json.loads(report.read_text()) == ["host_focused", "changed", "unchanged"]
        assert target.text == "given back"


def test_a_window_whose_list_of_atoms_is_text_still_takes_keys(desk, desktop):
    with Terminal(desk) as terminal:
        desk.run(*f"xprop -id {terminal.window} -f WM_PROTOCOLS 8s -set WM_PROTOCOLS x".split())
        desktop.type("a\nb")
        eventually(lambda: terminal.text == "a\nb")
