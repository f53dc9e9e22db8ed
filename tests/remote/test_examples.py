"""The examples in the manual and the skill, run as they are written."""

import getpass

import pytest

from tests.rig.shell import examples
from tests.suite.page import PageStage


@pytest.mark.parametrize(
    ("page", "typed"),
    [
        ("docs/command-line.md", "Hello, world-20"),
        ("integrations/skills/trueaim/SKILL.md", "Hello, world"),
    ],
)
def test_the_shell_examples_do_what_they_say(shell, browser, page, typed):
    stage = PageStage(None, browser)
    printed = shell.follow(page)
    assert any(text.startswith("changed") for text in printed)
    state = stage.state()
    assert (state["hits"], state["text"], state["dragged"]) == (1, typed, [105, 30])
    assert state["scrolled"] > 0


def test_the_remote_examples(sshd, shell, desk, browser):
    def ours(text):
        return text.replace("ann@", f"{getpass.getuser()}@").replace("=:0", f"={desk.name}")

    PageStage(None, browser)
    shell.env["PATH"] = f"{sshd.root}/near:{shell.env['PATH']}"
    [commands] = examples("docs/remote.md", "sh")
    printed = shell.script(ours(commands))
    assert printed.startswith("ok    desktop")
    assert printed.endswith(".png\n")


def test_the_first_task(shell):
    shell.env["HOME"] = str(shell.runtime)
    _, task, report = examples("docs/first-task.md", "sh")
    printed = shell.script(task + report)
    assert (shell.runtime / "note.txt").read_text() == "Hello from trueaim\n"
    assert (shell.runtime / printed.splitlines()[-1]).stat().st_size > 10_000
