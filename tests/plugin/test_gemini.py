import io

import pytest
from google.genai import types

from tests.plugin.dialects import Terminal
from tests.plugin.routes import GeminiRoute
from trueaim.plugin.gemini import Computer

ASK = {"decision": "require_confirmation", "explanation": "It buys something."}


@pytest.mark.parametrize(
    ("decision", "stdin", "runs"),
    [
        (ASK, Terminal("y\n"), True),
        (ASK, Terminal("\n"), False),
        (ASK, io.StringIO("y\n"), False),
        ({"decision": "blocked"}, Terminal("y\n"), False),
    ],
    ids=["yes", "no", "no terminal", "blocked"],
)
def test_a_flagged_call_runs_only_if_a_person_says_yes(
    decision, stdin, runs, desktop, page, monkeypatch
):
    monkeypatch.setattr("sys.stdin", stdin)
    route = GeminiRoute(desktop)
    arguments = {"x": 382, "y": 356, "safety_decision": decision}
    reply = route.send(("click", arguments))
    assert (route.response["safety_acknowledgement"], reply.error) == (runs, not runs)
    assert len(page.presses()) == runs
    assert reply.sizes[-1] == (1280, 720)
    assert "safety_decision" in arguments


def test_a_skipped_call_is_not_put_to_a_person(desktop):
    computer = Computer(desktop, confirm=pytest.fail)
    calls = [
        types.FunctionCall(id="a", name="click", args={"x": 5000, "y": 5}),
        types.FunctionCall(id="b", name="click", args={"x": 5, "y": 5, "safety_decision": ASK}),
    ]
    first, second = (part.function_response for part in computer.respond_all(calls))
    assert (first.id, second.id) == ("a", "b")
    assert second.response["safety_acknowledgement"] is False
    assert "Not done" in second.response["error"]


def test_withheld_functions_are_excluded_from_the_declaration(desktop):
    [tool] = Computer(desktop, actions=["click"]).tools
    excluded = set(tool.computer_use.excluded_predefined_functions)
    assert {"type", "scroll", "hotkey"} <= excluded
    assert not {"click", "take_screenshot", "computer_zoom"} & excluded


def test_keys_are_held_back_after_a_click_that_a_person_declined(desktop, page):
    computer = Computer(desktop, confirm=lambda _: False)
    click = types.FunctionCall(name="click", args={"x": 382, "y": 356, "safety_decision": ASK})
    computer.respond(click)
    typed = computer.respond(types.FunctionCall(name="type", args={"text": "secret"}))
    assert page.events("keydown") == []
    assert "Not done" in typed.response["error"]
