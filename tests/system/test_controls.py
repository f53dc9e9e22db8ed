"""Accessibility, in a real GTK application and in Chromium."""

import json
import sys

import pytest

import trueaim
from tests.rig.browser import Browser
from tests.rig.desk import eventually
from tests.rig.form import Form
from tests.rig.shell import doctor
from tests.rig.terminal import Terminal
from trueaim.loop import control_names, read_back
from trueaim.platforms.shared import atspi

PAGE = """<style>body>*{position:absolute;left:40px}</style>
<button id=go style="top:20px" onclick="out.textContent += 'gone '"><b>Go</b></button>
<button id=off style="top:70px" disabled>Dismiss</button>
<input id=who style="top:120px" aria-label=Name value=old>
<input id=pw style="top:170px" aria-label=Secret type=password value=hunter2>
<p id=out style="top:220px"></p><button style="top:3000px">Far</button>"""
OVERLAYS = """<style>p{position:relative;width:200px;margin:20px}
i,#veil::after{content:'';position:absolute;inset:-5px;background:#0003}</style>
<p><button>Dimmed</button><i></i><p><button>Toasted</button><i role=status></i>
<p id=veil><button>Veiled</button><p><button id=a>Glazed</button><i style=pointer-events:none></i>
<p><label><input id=b type=checkbox><i></i>Styled</label>
<p style=font-family:monospace;width:20ch>Some words and <a id=c href=#>Wraps here</a> and then more
<p><iframe height=50 srcdoc="<button onclick=parent.d.click()>Framed</button>"></iframe><b id=d></b>
<dialog id=modal><button id=e>Agreed</button></dialog>"""


@pytest.fixture
def patient(monkeypatch):
    """On a busy machine a name may come too late to be used, which is no fault."""
    monkeypatch.setattr(control_names, "FIND_SECS", 2)
    monkeypatch.setattr(read_back, "TYPING_LAG_SECS", 1)


def controls(desktop, find=None):
    found = eventually(lambda: desktop.perform("elements", {"find": find}).facts.get("elements"))
    return {element["name"]: element for element in found}


@pytest.mark.parametrize("scale", ["1", "2"])
def test_gtk_controls_are_where_gtk_says(desk, desktop, scale):
    with Form(desk, corner=(100, 20), GDK_SCALE=scale) as form:
        assert {name: e["area"] for name, e in controls(desktop).items()} == form["areas"]


def test_a_toolkit_that_cannot_search_gives_the_same_list(desktop, form, monkeypatch):
    searched = [(e["name"], e["area"]) for e in controls(desktop).values()]
    monkeypatch.setattr(atspi, "search", atspi.walk)
    assert [(e["name"], e["area"]) for e in controls(desktop).values()] == searched


def test_press_and_set_by_reference(desktop, form):
    refs = {name: element["ref"] for name, element in controls(desktop).items()}
    assert desktop.element(refs["Save"]).verdict == "changed"
    desktop.element(refs["Agree"])
    assert desktop.element(refs["Name"], "Zoë 中").facts["text_matches"]
    assert desktop.element(refs["Volume"], 7).facts["text_matches"]
    assert not desktop.element(refs["Code"], "123456").facts["text_matches"]
    for ref, value, reason in (
        (refs["Dismiss"], None, "disabled"),
        (refs["Save"], "x", "bad_input"),
        (refs["Volume"], "11", "bad_input"),
        (refs["Volume"], "nan", "bad_input"),
        (refs["Name"], "a\nb", "bad_input"),
        ("zzzz-1", None, "bad_ref"),
    ):
        assert desktop.perform("element", {"ref": ref, "value": value}).refusal == reason
    assert [form[key] for key in ("saves", "Agree", "Name", "Volume")] == [1, True, "Zoë 中", 7]
    assert set(controls(desktop, "checkbox checked")) == {"Agree"}


def test_a_covered_control_is_not_pressed(desk, desktop, form):
    ref = controls(desktop)["Save"]["ref"]
    with Terminal(desk):
        assert desktop.perform("element", {"ref": ref}).refusal == "covered"
    assert form["saves"] == 0


@pytest.mark.usefixtures("patient")
def test_clicks_name_controls_and_typing_is_read_back(desk, form, tmp_path):
    with trueaim.connect(desk.name, trace=tmp_path) as desktop:
        assert "hunter2" not in desktop.elements().model_dump_json()
        frame, (x, y) = desktop.screenshot(), form.middle("Dismiss")
        assert 'button "Dismiss", disabled' in desktop.move(x, y, frame).text
        assert 'button "Dismiss", disabled' in desktop.click(x, y, frame).text
        miss = desktop.click(x, form["areas"]["Agree"][1] - 4, frame)
        assert miss.nearby[0].label == 'checkbox "Agree", unchecked'
        for field, matches in (("Name", True), ("Code", False), ("Secret", None)):
            desktop.click(*form.middle(field), desktop.screenshot())
            assert desktop.type("tëxt 123").facts.get("text_matches") is matches
    assert [form[key] for key in ("Name", "Code")] == ["tëxt 123", "tëxt"]
    traced = "".join(path.read_text() for path in tmp_path.rglob("*.jsonl"))
    assert "left click" in traced
    assert not any(word in traced for word in ("Dismiss", "Agree", "xt 123"))


def test_a_frozen_application_hangs_no_tool(desktop, form):
    ref, frame = controls(desktop)["Save"]["ref"], desktop.screenshot()
    desktop.element(controls(desktop)["Name"]["ref"], "copied")
    desktop.click(*form.middle("Name"), desktop.screenshot(), count=3)
    desktop.press("ctrl+c")
    spot = form.middle("Dismiss")
    with form.frozen():
        for _ in range(2):
            assert desktop.click(*spot, frame).verdict == "unchanged"
        assert desktop.type("a").verdict
        assert desktop.windows().facts["windows"]
        assert desktop.screenshot(window=form.id).frame
        for action, arguments in (("elements", {}), ("element", {"ref": ref}), ("clipboard", {})):
            assert desktop.perform(action, arguments).refusal == "not_responding"
    assert "Save" in controls(desktop)
    assert form["saves"] == 0


@pytest.mark.usefixtures("patient")
@pytest.mark.parametrize("scale", [1, 1.5])
def test_chromium(desk, desktop, scale):
    flags = ("--force-renderer-accessibility", f"--force-device-scale-factor={scale}")
    with Browser(desk, *flags, window=(60, 60, 600, 500)) as browser:
        browser.show(PAGE)
        controls(desktop, "secret")
        frame = desktop.screenshot()
        found = controls(desktop)
        assert {"Go", "Dismiss", "Name", "Secret"} <= set(found)
        assert "Far" not in found
        assert "hunter2" not in desktop.elements().model_dump_json()
        clicked = desktop.click(found["Go"]["x"], found["Go"]["y"], frame)
        assert clicked.facts["control"]["name"] == "Go"
        assert desktop.element(found["Go"]["ref"]).verdict == "changed"
        assert desktop.element(found["Name"]["ref"], "new").facts["text_matches"]
        assert desktop.type(" 😀!").facts["text_matches"]
        assert browser.js("[out.textContent, who.value]") == ["gone gone ", "new 😀!"]

        browser.js("go.textContent = 'Delete all'")
        controls(desktop, "delete")
        assert desktop.perform("element", {"ref": found["Go"]["ref"]}).refusal == "bad_ref"

        browser.show("".join(f"<button>n{n}</button>" for n in range(90)))
        controls(desktop, "n89")
        pages = [desktop.elements("button n", page=page).facts["elements"] for page in (1, 2, 3)]
        names = [e["name"] for page in pages for e in page if e["name"][1:].isdigit()]
        assert names == [f"n{n}" for n in range(90)]


def test_nothing_is_pressed_under_a_pages_overlay(desk, desktop):
    with Browser(desk, "--force-renderer-accessibility", window=(60, 60, 600, 600)) as browser:
        browser.show(OVERLAYS)
        eventually(lambda: "Framed" in controls(desktop))
        refs = {name: element["ref"] for name, element in controls(desktop).items()}
        for name in ("Dimmed", "Toasted", "Veiled"):
            assert desktop.perform("element", {"ref": refs[name]}).refusal == "covered"
        assert desktop.perform("click", {"label": "Dimmed"}).refusal == "covered"
        for name in ("Glazed", "Styled", "Wraps here", "Framed"):
            desktop.element(refs[name])
        browser.js("modal.showModal()")
        eventually(lambda: "Glazed" not in controls(desktop))
        desktop.screenshot()
        assert desktop.perform("click", {"label": "Glazed"}).refusal == "covered"
        desktop.click(label="Agreed")
        assert [event["id"] for event in browser.events("click")] == list("abcde")


def test_doctor_notices_that_chromium_is_silent(desk, desktop, form, monkeypatch):
    assert "ok    accessibility:" in doctor(desk.env).stdout
    monkeypatch.delitem(desk.env, "ACCESSIBILITY_ENABLED")
    with Browser(desk, window=(600, 60, 500, 400)) as browser:
        browser.show(PAGE)
        assert "--force-renderer-accessibility" in doctor(desk.env).stdout
        assert desktop.perform("elements").refusal == "unsupported"


def test_the_tree_for_macos_agrees_with_gtk(desk, form):
    """xa11y has one interface on all three systems, and here it runs on its Linux provider."""
    script = f"""
import json
from trueaim.aim.geometry import Rect
from trueaim.system import Window
from trueaim.platforms.macos.tree import Xa11yTree
tree, window = Xa11yTree(), Window("1", "Form", "", {form.process.pid}, Rect(*{form["window"]}))
found = {{e.name: e for e in tree.elements(window, window.area)}}
tree.press(tree.at(window, found["Save"].area.centre))
tree.set_value(found["Name"], "set")
secret = found["Secret"]
print(json.dumps([{{n: e.area for n, e in found.items()}}, secret.role, secret.value,
    tree.refresh(window, found["Name"]).value]))"""
    said = json.loads(desk.run(sys.executable, "-c", script))
    assert said == [form["areas"], "password field", None, "set"]
    eventually(lambda: form["saves"] == 1)


def test_a_mismatch_stops_the_enter_and_a_format_is_no_mismatch(desk, desktop):
    with Browser(desk, "--force-renderer-accessibility", window=(60, 60, 600, 500)) as browser:
        browser.show(
            "<input autofocus aria-label=Code oninput='value = value.toUpperCase()'>"
            "<input id=cut maxlength=4>"
        )
        controls(desktop, "code")
        assert desktop.type("gb82").facts["text_matches"] is True
        result = desktop.perform("type", {"text": "\t123456\nmore"})
        assert (result.refusal, result.facts["text_matches"]) == ("untypable", False)
        assert "Enter" not in [event["key"] for event in browser.events("keydown")]
