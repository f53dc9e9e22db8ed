"""Rule 1 through each interface. Those that speak to a model do so through the real SDKs."""

import pytest
from anthropic import Anthropic
from google.genai import types

import trueaim
from tests.guards.rig import BLANK, PASSWORD, in_screenshot, think
from tests.plugin.conftest import model  # noqa: F401
from tests.plugin.dialects import Claude, Functions, Gemini, Gpt
from tests.plugin.routes import tool_use
from tests.remote.conftest import bare_sshd, shell, sshd  # noqa: F401
from tests.rig.desk import Desk, eventually
from tests.rig.shell import Shell
from tests.rig.terminal import Terminal
from trueaim.plugin import agent, anthropic, gemini
from trueaim.plugin.tools import Tools

# ruff: noqa: F811
MODELS = {
    "claude-opus-5-6": Claude(),
    "claude-sonnet-4-6": Claude(),
    "gpt-6": Gpt(),
    "gemini-4": Gemini(),
    "vl": Functions(),
}


def miss_then_recover(words):
    """The first reply misses, looks and types. The next has read that, and needs no new look."""

    def script(_):
        seen = yield [words.look]
        across, down = words.span(seen.images[0])

        def click(point):
            return words.click(seen, point[0] * across / 1920, point[1] * down / 1080)

        yield [click(BLANK), words.look, words.type("hunter2\n"), click(PASSWORD)]
        yield [words.type("meant")]

    return script


def check(chat):
    assert (len(chat.presses()), chat.js("[chat.value, posted]")) == (1, ["meant", []])


@pytest.mark.parametrize("name", MODELS)
def test_the_agents_conversations(name, model, desktop, chat):
    model.follow(miss_then_recover(MODELS[name]))
    agent.run("Log in", desktop, name)
    check(chat)


@pytest.mark.parametrize("name", ["claude-opus-5-6", "claude-sonnet-4-6"])
def test_anthropics_own_runner(name, model, desktop, chat):
    model.follow(miss_then_recover(Claude()))
    if name.endswith("4-6"):
        tool = anthropic.ComputerTool(desktop)
    else:
        tool = anthropic.ComputerToolset(desktop, confirm=lambda _: True)
    task = [{"role": "user", "content": "Log in"}]
    messages = Anthropic().beta.messages
    messages.tool_runner(model=name, max_tokens=99, tools=[tool], messages=task).until_done()
    check(chat)


@pytest.mark.parametrize("vendor", ["anthropic", "gemini"])
def test_where_turns_are_unknown_keys_need_a_look_and_a_pause(vendor, desktop, chat):
    if vendor == "gemini":
        words, adapter = Gemini(), gemini.Computer(desktop)
    else:
        words, adapter = Claude(), anthropic.ComputerToolset(desktop, confirm=lambda _: True)

    def send(call):
        if vendor == "gemini":
            return adapter.respond(types.FunctionCall(name=call[0], args=call[1]))
        return adapter.tool_result(tool_use(*call))

    send(words.look)
    send(words.click(None, 700, 350))
    think()
    send(words.type("after a pause"))
    send(words.look)
    send(words.type("after a look"))
    think()
    send(words.type("meant"))
    check(chat)


def one_turn(call, chat):
    """`call` runs an action by name, and returns its facts."""
    frame = call("screenshot")["frame"]
    miss = call("click", **in_screenshot(BLANK), frame=frame)
    call("screenshot")
    assert call("type", text="hunter2", frame=frame)["refusal"] == "skipped"
    assert call("press", keys="enter")["refusal"] == "skipped"
    call("type", text="meant", frame=miss["frame"])
    assert call("click", x=5)["refusal"] == "bad_input"
    assert call("type", text="hunter2", frame=miss["frame"])["refusal"] == "skipped"
    check(chat)


def by_verbs(shell, *options):
    def call(name, **arguments):
        return shell.json(name, *(f"--{key}={value}" for key, value in arguments.items()), *options)

    return call


def test_the_command_line(shell, chat):
    one_turn(by_verbs(shell), chat)


def test_an_unknown_flag_stops_the_commands_after_it(shell, chat):
    shell.json("screenshot")
    assert shell.json("click", "5", "5", "--buton", "right")["status"] == 2
    assert shell.json("type", "hunter2")["refusal"] == "skipped"


def test_ssh(sshd, desk, chat):
    with trueaim.connect(f"ssh://far?display={desk.name}", allow_input=True) as desktop:
        tools = Tools(desktop)
        names = {a.name: tool for tool, a in tools._actions.items()}
        one_turn(lambda name, **given: tools.call(names[name], given).summary(), chat)


def test_python_has_read_every_result_but_not_what_no_result_told():
    with Desk() as desk, Terminal(desk) as first, trueaim.connect(desk.name) as desktop:
        desktop.perform("click", {"x": 5000, "y": 5})
        desktop.type("read")
        with Terminal(desk, "80x24+700+40") as thief:
            desktop.wait(0, show="none")
            assert desktop.perform("type", {"text": "secret"}).refusal == "focus_moved"
            assert (first.text, thief.text) == ("read", "")


def test_a_loop_that_idled_out_types_nothing_before_a_new_look():
    with Desk() as desk, Terminal(desk), Shell(desk) as shell:
        shell.env["TRUEAIM_IDLE_SECONDS"] = "2"
        shell.json("screenshot")
        eventually(lambda: not shell.loops())
        shell.env["TRUEAIM_IDLE_SECONDS"] = "60"
        with Terminal(desk, "80x24+700+40") as thief:
            refused = shell.json("type", "secret")
            assert (refused["refusal"], shell.json("press", "enter")["refusal"]) == (
                "bad_frame",
                "skipped",
            )
            shell.json("type", "seen", "--frame", refused["frame"])
            assert eventually(lambda: thief.text) == "seen"


def test_a_first_loop_that_has_shown_nothing_still_types(shell, chat):
    shell.json("windows")
    assert shell.json("type", "meant")["status"] == 0
