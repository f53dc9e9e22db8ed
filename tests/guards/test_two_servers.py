"""Two trueaim processes on one desktop take turns, and each is surprised by the other's input."""

from tests.guards.rig import Host, in_screenshot, middle
from tests.rig.desk import eventually

FIELDS = "<textarea id=a cols=90 rows=20 autofocus></textarea><p><textarea id=b></textarea>"


def test_one_servers_text_never_lands_in_the_others_field(desk, browser, host):
    browser.show(FIELDS)
    text = "abcdefghi " * 150
    with Host(desk.env) as other:
        other.look()
        host.look()
        host.start("long", "keyboard_type", text=text, frame=host.frame)
        eventually(lambda: browser.js("a.value"))
        assert other.click(middle(browser, "#b"))["refusal"] == "skipped"
        assert not host.read()["result"]["isError"]
    assert browser.js("[a.value, b.value]") == [text, ""]


def test_anothers_hover_or_click_is_a_surprise(desk, browser, host):
    browser.show(FIELDS)
    with Host(desk.env) as other:
        host.look()
        other.look()
        other.do("mouse_move", **in_screenshot(middle(browser, "#b")), frame=other.frame)
        refused = host.do("mouse_click", frame=host.frame)
        assert "another agent" in refused["text"]
        assert host.type("never")["refusal"] == "skipped"
        assert browser.events("mousedown", "keydown") == []
        other.look()
        assert host.type("seen", frame=refused["frame"])["refusal"] is None
    assert browser.js("a.value") == "seen"
