"""Runs the examples as they are written. Each is a real SDK's own loop."""

import re
import shlex

import pytest

from tests.plugin.dialects import Claude, Functions, Gemini, Gpt, check_the_dot, press_the_dot
from tests.plugin.scripted import ANSWER
from tests.rig.shell import PROJECT, examples
from trueaim.cli import main

LOCAL_SERVER = "http://localhost:8000/v1"


def then_answer(script):
    def answering(first):
        yield from script(first)
        yield [("final_answer", {"answer": ANSWER})]

    return answering


PYTHON = {
    "reference_agent": press_the_dot(Claude()),
    "function_tools": press_the_dot(Functions("1000")),
    "langchain_agent": press_the_dot(Functions()),
    "pydantic_ai_agent": press_the_dot(Functions()),
    "smolagents_agent": then_answer(press_the_dot(Functions())),
    "async_desktop": None,
    "claude_toolset": press_the_dot(Claude()),
    "claude_dated_tool": press_the_dot(Claude()),
    "openai_agents": press_the_dot(Gpt()),
    "openai_responses": press_the_dot(Gpt()),
    "gemini": press_the_dot(Gemini()),
}
COMMANDS = {"claude": Claude(), "gpt": Gpt(), "gemini": Gemini(), "qwen3": Functions("1000")}


def run(name, server=LOCAL_SERVER):
    code = (PROJECT / "examples" / f"{name}.py").read_text(encoding="utf-8")
    exec(code.replace(LOCAL_SERVER, server), {"__name__": "example"})


def test_every_example_is_run():
    assert {file.stem for file in PROJECT.glob("examples/*.py")} == {*PYTHON, "ground_truth"}


@pytest.mark.usefixtures("local", "page")
def test_the_truth_reaches_the_report(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("ground_truth")
    assert "The box stayed clear." in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.usefixtures("local")
@pytest.mark.parametrize("name", PYTHON)
def test_a_python_example_hits_the_dot(name, model, page, capsys):
    model.follow(PYTHON[name])
    run(name, model.url)
    if PYTHON[name]:
        check_the_dot(model, page)
    assert [event["id"] for event in page.events("mousedown")] == ["dot"]
    assert (ANSWER if PYTHON[name] else "changed") in capsys.readouterr().out


@pytest.mark.usefixtures("local")
@pytest.mark.parametrize("line", examples("docs/frameworks.md", "sh")[0].splitlines())
def test_a_command_hits_the_dot(line, model, page, capsys):
    model.follow(press_the_dot(COMMANDS[re.search(r"--model (\w+)", line)[1]]))
    assert main(shlex.split(line.replace(LOCAL_SERVER, model.url))[1:]) == 0
    check_the_dot(model, page)
    printed = capsys.readouterr()
    assert printed.out == ANSWER + "\n"
    assert re.search(r"^\[4\] click at \(\d+,\d+\)\. changed", printed.err, re.M)
    assert model.requests[0].sizes == [(1280, 720)]
