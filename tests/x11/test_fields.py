"""Fields that work on the keys as they come, with the real libraries and no accessibility."""

import os
import shutil
import subprocess
import sys

import pytest

import trueaim
from tests.rig.desk import eventually
from tests.rig.editors import HERE, PYTHON, Program
from tests.rig.shell import PROJECT
from tests.rig.terminal import Terminal

SCRIPTS = "file:///usr/share/javascript"
MASK = f"""<script src={SCRIPTS}/jquery/jquery.js></script>
<script src={PROJECT.as_uri()}/.venv/node_modules/jquery-mask-plugin/dist/jquery.mask.js></script>
<input id=card autofocus><input id=phone>
<script>$(card).mask('0000 0000 0000 0000'); $(phone).mask('(000) 000-0000')</script>"""
SUGGESTIONS = """<input id=field autofocus><p id=first></p><script>
const cities = ['Paris', 'Parma', 'Perth', 'Porto', 'Portland'];
let chosen, timer;
field.oninput = () => {
  clearTimeout(timer);
  timer = setTimeout(() => first.textContent = cities.find(c => c.startsWith(field.value)), %d);
};
field.onkeydown = event => { if (event.key == 'Enter') chosen = first.textContent };
</script>"""
EDITOR = f"""<link rel=stylesheet href={SCRIPTS}/codemirror/lib/codemirror.css>
<script src={SCRIPTS}/codemirror/lib/codemirror.js></script>
<script src={SCRIPTS}/codemirror/mode/python/python.js></script>
<script src={SCRIPTS}/codemirror/addon/edit/closebrackets.js></script>
<body><script>const editor = CodeMirror(document.body,
  {{mode: 'python', indentUnit: 4, autofocus: true, autoCloseBrackets: true}})</script>"""
CODE = "def f(x):\n    if x:\n        return [x, 'é']\n    return None\n"


def copy(desk, data, kind):
    owner = desk.spawn("xclip", "-quiet", "-se", "c", "-t", kind, stdin=subprocess.PIPE)
    owner.stdin.write(data)
    owner.stdin.close()
    eventually(lambda: copied(desk, kind) == data)


def copied(desk, kind):
    command = ("xclip", "-o", "-se", "c", "-t", kind)
    return subprocess.run(command, env=desk.env, capture_output=True).stdout


def test_masks(browser, desktop):
    browser.show(MASK)
    desktop.type("4111222233334567\t2025550147")
    assert browser.js("[card.value, phone.value]") == ["4111 2222 3333 4567", "(202) 555-0147"]


@pytest.mark.parametrize("lag_ms", [30, 150])
def test_enter_waits_for_suggestions(browser, desktop, lag_ms):
    browser.show(SUGGESTIONS % lag_ms)
    desktop.type("Portl\n")
    assert browser.js("chosen") == "Portland"


def test_enter_waits_for_gtks_save_as(desk, desktop):
    with Program(PYTHON, HERE / "gtk_app.py", "3.0", "save-as", desk=desk) as program:
        desktop.wait(until="still")
        desktop.type("notes.txt\n")
        assert eventually(lambda: program.pressed, 5) == ["notes.txt"]


@pytest.mark.parametrize(
    ("kind", "data"),
    [("UTF8_STRING", "Zoë's copy".encode()), ("image/png", os.urandom(1_500_000))],
    ids=["text", "image"],
)
def test_code_is_exact_and_the_clipboard_outlives_us(desk, browser, kind, data):
    browser.show(EDITOR)
    copy(desk, data, kind)
    with trueaim.connect(desk.name) as desktop:
        assert "Enter was not pressed" in desktop.type(CODE).text
        assert browser.js("editor.getValue()") == CODE
        assert copied(desk, kind) == data
    assert copied(desk, kind) == data


def test_the_clipboard_outlives_a_kill(desk, browser):
    browser.show("<textarea id=field autofocus rows=9></textarea>")
    copy(desk, b"mine", "UTF8_STRING")
    program = f"import trueaim; trueaim.connect({desk.name!r}).type({CODE!r})"
    agent = desk.spawn(sys.executable, "-c", program)
    eventually(lambda: browser.js("field.value"))
    agent.kill()
    agent.wait()
    eventually(lambda: copied(desk, "UTF8_STRING") == b"mine")


def test_a_clipboard_that_cannot_be_saved_is_refused_before_any_key(desk, browser, desktop):
    browser.show(EDITOR)
    copy(desk, bytes(9_000_000), "image/png")
    assert desktop.perform("type", {"text": CODE}).refusal == "untypable"
    assert not browser.events("keydown")


def test_a_slow_page_never_gets_the_users_clipboard(browser, desktop):
    stall = "if (event.key == `v`) for (const end = Date.now() + 800; Date.now() < end; );"
    browser.show(f"<textarea id=field autofocus rows=9 onkeydown='{stall}'></textarea>")
    desktop.clipboard("private")
    desktop.type(CODE)
    assert browser.js("field.value") == CODE


def test_a_paste_that_is_not_taken_is_told(desk, browser, desktop):
    browser.show("<textarea autofocus onkeydown='return !event.ctrlKey'></textarea>")
    desktop.clipboard("kept")
    assert desktop.perform("type", {"text": CODE}).refusal == "untypable"
    assert copied(desk, "UTF8_STRING") == b"kept"


@pytest.mark.parametrize("code", [CODE.rstrip(), '{\n  "a": [1, 2]\n}\n'], ids=["caret", "signs"])
def test_a_paste_that_a_page_blocks_stops_a_list(browser, desktop, code):
    complain = "says.append(`Pasting is not allowed`); style.outline = `3px solid red`"
    browser.show(f"""<p id=says></p><textarea id=field autofocus rows=9 cols=50
    onpaste='if (!window.allowed) {{ {complain}; return false }}'>""")
    steps = [{"action": "type", "text": code}, {"action": "press", "keys": "f9"}]
    result = desktop.perform("steps", {"steps": steps})
    assert (result.refusal, result.facts["steps"][1]["ran"]) == ("untypable", False)
    browser.js("allowed = true; field.value = ''")
    desktop.screenshot()
    desktop.steps(steps)
    assert browser.js("field.value") == code


def test_keys_that_never_show_stop_a_list_except_in_a_terminal(desk, browser, desktop):
    steps = [{"action": "type", "text": "x"}, {"action": "press", "keys": "enter"}]
    browser.show("<input id=field autofocus readonly>")
    assert desktop.perform("steps", {"steps": steps}).refusal == "skipped"
    browser.js("onkeydown = e => e.key == 'x' && setTimeout(() => field.value = 'x', 1200)")
    desktop.steps(steps)
    with Terminal(desk, echo=False) as terminal:
        desktop.wait(until="still")
        desktop.screenshot()
        assert "unchanged" in desktop.steps(steps).text
        assert eventually(lambda: terminal.text == "x\n")


def test_code_is_typed_in_a_terminal_unless_an_editor_would_indent_it(desk, desktop, tmp_path):
    with Terminal(desk) as terminal:
        desktop.type(CODE)
        eventually(lambda: terminal.text == CODE)
    (tmp_path / "vim").symlink_to(shutil.which("cat"))
    with Terminal(desk, reader=tmp_path / "vim") as terminal:
        desktop.wait(until="still")
        desktop.screenshot()
        assert desktop.perform("type", {"text": CODE}).refusal == "untypable"
        assert terminal.text == ""
