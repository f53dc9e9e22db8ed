"""Lists of steps on real pages, whose own state is the truth."""

import json

import pytest

import trueaim
from tests.guards.rig import BLANK, change, middle
from tests.rig.simulated import Simulated
from trueaim.aim.geometry import Point
from trueaim.plugin.tools import Tools

FORM = """<style>input,button{display:block;margin:30px 200px;font:14px sans-serif;padding:6px}
</style><input id=first><input id=last><button id=save onclick="saved.push(first.value + '/' +
last.value); out.textContent = 'Saved ' + saved.length">Save</button>
<button id=slow style="all:unset;display:block;margin:30px 200px;width:80px"
onclick="setTimeout(() => out.textContent = 'Report is ready', 1100)">Build</button>
<p id=out style="margin:200px"></p><script>window.saved = [];
onmousedown = e => e.target.tagName == 'INPUT' || e.preventDefault()</script>"""


@pytest.fixture
def form(desk, browser):
    desk.run("xdotool", "mousemove", "1800", "1000")
    browser.show(FORM)
    return browser


def clicks(frame, browser):
    def click(where):
        point = middle(browser, where) if isinstance(where, str) else where
        return {"action": "click"} | frame.from_screen(Point(*point))._asdict()

    return click


def typing(text):
    return {"action": "type", "text": text}


def test_a_form_is_filled_from_one_look_with_one_picture(form, desktop):
    shot = desktop.screenshot()
    click = clicks(shot.frame, form)
    steps = [click("#first"), typing("Ann"), click("#last"), typing("Lee"), click("#save")]
    result = desktop.steps(steps, shot)
    assert form.js("saved") == ["Ann/Lee"]
    assert [frame.kind for frame in result.frames] == ["screenshot"]
    assert [line[:10] for line in result.text.splitlines()[:5]] == [
        f"{number}. changed" for number in range(1, 6)
    ]
    assert [step["verdict"] for step in result.facts["steps"]] == ["changed"] * 5


def test_a_miss_stops_the_list_and_the_calls_sent_with_it(form, desktop):
    tools = Tools(desktop)
    shot = desktop.screenshot().frame
    click = clicks(shot, form)
    steps = [click("#first"), click(BLANK), typing("secret"), click("#save")]
    result = tools.call("computer_steps", {"steps": steps, "frame": shot.id})
    assert (result.refusal, result.verdict) == ("skipped", "unchanged")
    assert "Steps 3 to 4 never ran" in result.text
    assert [step["ran"] for step in result.facts["steps"]] == [True, True, False, False]
    assert [frame.kind for frame in result.frames] == ["screenshot", "close-up"]
    again = tools.call("computer_steps", {"steps": steps[2:], "frame": shot.id})
    assert again.refusal == "skipped"
    assert form.js("[first.value, saved]") == ["", []]


def test_a_bad_point_in_a_late_step_sends_nothing(form, desktop):
    shot = desktop.screenshot()
    steps = [clicks(shot.frame, form)("#save"), {"action": "click", "x": 5000, "y": 5}]
    with pytest.raises(trueaim.Refused, match=r"Step 2: .*outside") as refused:
        desktop.steps(steps, shot)
    assert refused.value.reason == "outside_frame"
    assert form.events() == []


def test_a_target_that_has_moved_stops_the_list(form, desktop):
    shot = desktop.screenshot()
    click = clicks(shot.frame, form)
    steps = [click("#first"), typing("Ann"), click("#save"), typing("more")]
    change(form, "save.before(slow)")
    result = desktop.perform("steps", {"steps": steps, "frame": shot.frame.id})
    assert result.refusal == "stale"
    assert "Step 4 never ran" in result.text
    assert form.js("[first.value, saved, out.textContent]") == ["Ann", [], ""]


@pytest.mark.parametrize(("button", "text"), [("#slow", "after"), (BLANK, "")])
def test_a_wait_settles_a_slow_click_but_not_a_miss(form, desktop, button, text):
    shot = desktop.screenshot()
    click, wait = clicks(shot.frame, form), {"action": "wait", "until": "change", "seconds": 2}
    steps = [click("#first"), click(button), wait, typing("after")]
    result = desktop.perform("steps", {"steps": steps, "frame": shot.frame.id})
    assert (form.js("first.value"), result.refusal) == (text, None if text else "skipped")


def test_nothing_is_left_held(desk, form, desktop):
    shot = desktop.screenshot()
    down = clicks(shot.frame, form)("#first") | {"action": "button", "state": "down"}
    desktop.steps([{"action": "key", "keys": "shift", "state": "down"}, down], shot)
    assert [event["shift"] for event in form.events("mousedown")] == [True]
    assert desk.held() == []


@pytest.mark.parametrize("yes", [True, False])
def test_a_list_is_approved_once_before_any_of_it_is_sent(desk, form, yes):
    sent_when_asked = []

    def ask(_):
        sent_when_asked.append(form.events())
        return yes

    with trueaim.connect(desk.name, confirm="keyboard", ask=ask) as desktop:
        click = clicks(desktop.screenshot().frame, form)
        desktop.perform("steps", {"steps": [click("#first"), typing("a"), typing("b")]})
    assert (sent_when_asked, form.js("first.value")) == ([[]], "ab" * yes)
    assert bool(form.events()) == yes


def test_a_trace_has_each_step_and_none_of_the_text(desk, form, tmp_path):
    with trueaim.connect(desk.name, trace=tmp_path) as desktop:
        desktop.steps([clicks(desktop.screenshot().frame, form)("#first"), typing("hunter2")])
    log = next(tmp_path.rglob("trace.jsonl")).read_text(encoding="utf-8")
    actions = [line["action"] for line in map(json.loads, log.splitlines()) if "action" in line]
    assert actions == ["screenshot", "click", "type", "steps"]
    assert "hunter2" not in log


def test_a_list_stops_when_its_time_is_up():
    simulated = Simulated()
    wait = {"action": "wait", "until": "change", "seconds": 40}
    began, steps = simulated.clock.now(), [wait, wait, {"action": "press", "keys": "a"}]
    assert simulated.desktop.perform("steps", {"steps": steps}).refusal == "out_of_time"
    assert simulated.clock.now() - began < 50
    assert simulated.events == []


def test_a_long_step_does_not_start_when_it_could_outlast_the_host():
    seek = {"action": "scroll", "x": 9, "y": 9, "label": "End"}
    simulated = Simulated()
    frame, steps = simulated.desktop.screenshot().frame, [{"action": "wait", "seconds": 30}, seek]
    result = simulated.desktop.perform("steps", {"steps": steps, "frame": frame.id})
    assert (result.refusal, simulated.events) == ("out_of_time", [])


def test_a_list_cannot_use_an_action_that_the_tools_withhold():
    simulated = Simulated()
    tools = Tools(simulated.desktop, actions=["screenshot", "click", "steps"])
    tools.call("computer_screenshot", {})
    result = tools.call("computer_steps", {"steps": [typing("rm")]})
    assert (result.refusal, simulated.events) == ("bad_input", [])
    assert "use only screenshot, click" in result.text
