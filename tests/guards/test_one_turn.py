"""Rule 1 over MCP: nothing more is sent after a surprise. The applications are the witnesses."""

import pytest

from tests.guards.rig import BLANK, CHAT_FIELD, PASSWORD, Host, change, in_screenshot, middle, think
from tests.rig.desk import Desk, eventually
from tests.rig.terminal import Terminal

DIALOG = """document.body.insertAdjacentHTML('beforeend', `<style>::backdrop{%s}</style>
<dialog id=box>Discard your draft? <button id=discard>Discard</button></dialog>`);
box.showModal()"""


def rest_of_turn(host):
    return [host.type("hunter2")["refusal"], host.press("enter")["refusal"]]


@pytest.mark.parametrize("point", [(5000, 300), BLANK], ids=["outside", "missed"])
def test_a_password_is_not_posted_after_a_click_that_failed(point, chat, host):
    host.look()
    click = host.click(point, show="none")
    assert rest_of_turn(host) == ["skipped"] * 2
    assert chat.events("keydown") == []
    assert click["resume"] in click["text"]
    assert host.type("hi\n", frame=click["resume"])["refusal"] is None
    assert chat.js("posted") == ["hi"]


@pytest.mark.parametrize("between", [("wait", {"seconds": 2}), ("screenshot", {})])
def test_nor_after_a_stale_click_with_a_look_between(between, chat, host):
    host.look()
    change(chat, "password.style.top = '360px'")
    assert host.click(PASSWORD)["refusal"] == "stale"
    host.do(between[0], **between[1])
    assert rest_of_turn(host) == ["skipped"] * 2
    assert host.click(CHAT_FIELD)["refusal"] == "skipped"
    assert chat.events("keydown", "mousedown") == []


@pytest.mark.parametrize("call", [("mouse_click", {"x": 5}), ("no_such_tool", {})])
def test_a_malformed_call_stops_the_rest(call, chat, host):
    host.look()
    assert host.do(call[0], **call[1])["refusal"] == "bad_input"
    assert rest_of_turn(host) == ["skipped"] * 2


def test_a_pause_lets_the_pointer_aim_again_in_the_earlier_frame_but_never_keys(chat, host):
    host.look()
    miss = host.click(BLANK)
    think()
    assert host.type("never")["refusal"] == "skipped"
    assert host.do("keyboard_type", text="never")["refusal"] == "skipped"
    assert host.click(PASSWORD)["refusal"] == "skipped", "it was written with the skipped keys"
    think()
    assert host.click(PASSWORD)["verdict"] == "changed"
    assert host.type("secret", frame=miss["frame"])["refusal"] is None
    assert chat.js("[password.value, chat.value]") == ["secret", ""]


def test_escape_and_releases_always_pass(desk, chat, host):
    host.look()
    host.do("mouse_button", state="down", x=800, y=300, frame=host.frame)
    assert host.click((5000, 5))["refusal"] == "outside_frame"
    assert host.do("mouse_button", state="up", frame=host.frame)["refusal"] is None
    assert host.press("escape")["refusal"] is None
    assert (desk.held(), [event["key"] for event in chat.events("keydown")]) == ([], ["Escape"])


def test_a_click_in_the_field_that_has_the_caret_is_no_surprise(chat, host):
    host.look()
    assert host.click(CHAT_FIELD)["verdict"] == "unchanged"
    assert rest_of_turn(host) == [None, None]
    assert chat.js("posted") == ["hunter2"]


def test_a_toast_over_the_amount_stops_the_payment(browser, host):
    browser.show("""<div style="margin:200px"><p>Amount <input id=amount value=5000>
      <p style="margin-top:200px">Note <input id=note><p><button id=pay>Pay</button></div>""")
    host.look()
    amount, note, pay = (middle(browser, name) for name in ("#amount", "#note", "#pay"))
    toast = (
        "position:fixed;left:180px;top:185px;padding:20px;width:300px;background:#333;color:#fff"
    )
    change(
        browser, f"""document.body.insertAdjacentHTML('beforeend', '<p style="{toast}">Saved')"""
    )
    turn = [host.click(amount), host.type("50"), host.click(note), host.type("x"), host.click(pay)]
    assert [result["refusal"] for result in turn] == ["stale", *["skipped"] * 4]
    assert browser.events("keydown", "mousedown") == []


@pytest.mark.parametrize(
    "script",
    [DIALOG % "", DIALOG % "background:none", "password.focus()"],
    ids=["modal", "no backdrop", "another field"],
)
def test_keys_do_not_follow_the_focus_inside_a_page(script, chat, host):
    host.look()
    change(chat, script)
    assert host.type("see you soon")["refusal"] == "focus_moved"
    assert host.press("enter")["refusal"] == "skipped"
    assert chat.events("keydown") == []


def test_a_message_that_arrives_does_not_stop_typing(chat, host):
    host.look()
    bubble = "position:absolute;left:300px;top:600px;padding:30px;width:300px;background:#def"
    change(chat, f"""document.body.insertAdjacentHTML('beforeend', '<p style="{bubble}">Hello')""")
    assert rest_of_turn(host) == [None, None]


def test_a_big_field_whose_ring_comes_late_and_whose_caret_is_hidden_takes_keys(browser, host):
    browser.show("""<textarea id=notes rows=15 cols=70 onfocus="value = 'Notes: '"
      style="margin:200px;outline:0;caret-color:transparent"></textarea>""")
    host.look()
    assert host.click(middle(browser, "#notes"))["verdict"] == "changed"
    change(browser, "notes.style.outline = '2px solid blue'")
    assert host.type("hello")["refusal"] is None
    assert "hello" in browser.js("notes.value")


def test_a_form_is_filled_from_one_look(browser, host):
    fields = "".join(f"<p>{name}<br><input id={name}>" for name in ("first", "last", "city"))
    browser.show(f"""<div style="margin:200px">{fields}<p><input type=checkbox id=agree> I agree
      <p><button id=send onclick="after('Sent')">Send</button></div>""")
    host.look()
    turn = []
    for name in ("first", "last", "city", "first"):
        turn += host.click(middle(browser, f"#{name}")), host.type(name)
    turn += (host.click(middle(browser, name)) for name in ("#agree", "#agree", "#agree", "#send"))
    assert [result["text"] for result in turn if result["refusal"]] == []
    assert browser.js("[first.value, city.value, agree.checked]") == ["firstfirst", "city", True]


def test_a_second_click_with_no_frame_is_not_read_against_a_close_up(chat, host):
    host.look()
    assert host.click(PASSWORD, frame=None)["verdict"] == "changed"
    assert host.click((300, 300), frame=None)["refusal"] == "no_frame"
    assert len(chat.presses()) == 1


@pytest.mark.parametrize("look_between", [False, True])
def test_a_terminal_that_takes_the_focus_gets_nothing(look_between):
    with Desk() as desk, Terminal(desk) as first, Host(desk.env) as host:
        host.look()
        with Terminal(desk, "80x24+700+40") as thief:
            if look_between:
                assert "taken the keyboard focus" in host.do("screenshot")["text"]
            turn = [host.type("name"), host.press("tab"), host.type("word"), host.press("enter")]
            assert all(result["refusal"] for result in turn)
            assert host.type("seen", frame=turn[-1]["resume"])["refusal"] is None
            assert (first.text, eventually(lambda: thief.text)) == ("", "seen")


PARENT = """
import tkinter
root = tkinter.Tk(); field = tkinter.Entry(root); field.pack(padx=99, pady=99); field.focus()
field.bind("!", lambda _: print(field.get(), flush=True))
dialog = tkinter.Toplevel(root); dialog.transient(root); dialog.title("Question")
dialog.bind("<Return>", lambda _: dialog.after(%d, dialog.destroy)); root.mainloop()
"""


@pytest.mark.parametrize("delay_ms", [0, 60])
def test_the_focus_may_return_from_a_dialog_that_we_closed(delay_ms):
    with Desk() as desk, Host(desk.env) as host:
        program = desk.spawn("/usr/bin/python3", "-c", PARENT % delay_ms, stdout=-1, text=True)
        dialog = desk.run("xdotool", "search", "--sync", "--onlyvisible", "--name", "Question")
        desk.run("xdotool", "windowactivate", "--sync", dialog.strip())
        host.look()
        host.press("enter")
        think()
        typed = host.type("back!")
        assert typed["refusal"] is None, typed["text"]
        assert program.stdout.readline() == "back\n"


@pytest.mark.parametrize("in_list", [False, True])
@pytest.mark.parametrize("first", ["window", "click", "type"])
def test_after_we_close_a_window_input_waits_until_another_is_named(first, in_list):
    with (
        Desk() as desk,
        Terminal(desk) as behind,
        Terminal(desk, reader="head -c1"),
        Host(desk.env) as host,
    ):
        host.look()
        arguments = {
            "window": {"window": behind.window},
            "click": in_screenshot((300, 300)),
            "type": {"text": "word"},
        }
        steps = [{"action": "type", "text": "q"}, {"action": "wait", "seconds": 0.5}]
        steps += ({"action": name} | arguments[name] for name in (first, "window", "type"))
        for some in [steps] if in_list else ([step] for step in steps):
            last = host.do("steps", steps=some, frame=host.frame)
        assert (last["refusal"] is None) == (first == "window"), last["text"]
        assert eventually(lambda: behind.text == "word") if first == "window" else not behind.text


REOPENS = """
import tkinter
questions = iter(["Add this tag?", %r])
def ask(_):
    dialog = tkinter.Toplevel(root); dialog.title("Tags"); dialog.geometry("300x160+600+400")
    tkinter.Label(dialog, text=next(questions)).pack(pady=20)
    done = lambda: (print("added", flush=True), dialog.destroy())
    tkinter.Button(dialog, text="Go ahead", command=done).place(x=90, y=90, width=120, height=50)
root = tkinter.Tk(); root.geometry("300x200+50+50"); root.bind("<F2>", ask); root.mainloop()
"""


@pytest.mark.parametrize(("question", "answers"), [("Add this tag?", 2), ("Erase all tags?", 1)])
def test_a_dialog_that_we_open_again_is_the_same_if_it_asks_the_same(question, answers):
    with Desk() as desk, Host(desk.env) as host:
        program = desk.spawn("/usr/bin/python3", "-c", REOPENS % question, stdout=-1, text=True)
        desk.run("xdotool", "search", "--sync", "--onlyvisible", "--name", "tk", "windowactivate")
        ask = [{"action": "press", "keys": "f2"}, {"action": "wait", "label": "Tags"}]
        answer = {"action": "click"} | in_screenshot((750, 530))
        host.do("steps", steps=ask, frame=host.look())
        result = host.do("steps", steps=[answer, *ask, answer], frame=host.look())
        program.terminate()
        assert program.stdout.read().count("added") == answers, result["text"]
        assert result["refusal"] == (None if answers == 2 else "stale")


def test_a_dialog_that_follows_our_answer_is_a_second_question():
    asks_twice = (REOPENS % "Add this tag?").replace("destroy())", "destroy(), ask(0))")
    with Desk() as desk, Host(desk.env) as host:
        program = desk.spawn("/usr/bin/python3", "-c", asks_twice, stdout=-1, text=True)
        desk.run("xdotool", "search", "--sync", "--onlyvisible", "--name", "tk", "windowactivate")
        shown = {"action": "wait", "label": "Tags"}
        answer = {"action": "click"} | in_screenshot((750, 530))
        host.do("steps", steps=[{"action": "press", "keys": "f2"}, shown], frame=host.look())
        result = host.do("steps", steps=[answer, shown, answer], frame=host.look())
        program.terminate()
        assert (program.stdout.read(), result["refusal"]) == ("added\n", "stale")
