import subprocess

import pytest
from PIL import Image

from tests.rig.desk import Desk
from trueaim.bench.memory import Machine
from trueaim.cli import main


def run(capsys, *arguments):
    code = main(["demo", *map(str, arguments)])
    printed = capsys.readouterr()
    return code, printed.out + printed.err


def assert_miss_then_hit(code, text, folder):
    assert code == 0, text
    assert text.index("unchanged: left click") < text.index(" changed: left click")
    assert "on nothing, then" in text
    assert "on target." in text
    assert Image.open(folder / "2-miss.png").size == (600, 375)
    assert (folder / "demo.png").stat().st_size < 100_000


def test_it_prefers_a_private_xvfb_and_leaves_the_users_pointer(capsys, monkeypatch, tmp_path):
    with Desk(manager=False) as own:
        monkeypatch.setenv("DISPLAY", own.name)
        before = own.run("xinput", "query-state", "Virtual core XTEST pointer")
        code, text = run(capsys, "--output", tmp_path)
        assert own.run("xinput", "query-state", "Virtual core XTEST pointer") == before
    assert "private Xvfb" in text
    assert_miss_then_hit(code, text, tmp_path)


def test_without_xvfb_it_runs_in_memory_and_says_so(capsys, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", "")
    monkeypatch.chdir(tmp_path)
    code, text = run(capsys)
    assert "in memory" in text
    assert_miss_then_hit(code, text, tmp_path / "trueaim-demo")


def test_it_fails_when_the_presses_do_not_arrive(capsys, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(Machine, "button", lambda *_: None)
    code, text = run(capsys, "--output", tmp_path)
    assert code == 1
    assert "received: no press" in text


@pytest.mark.parametrize("size", [(1366, 768), (3840, 2160)])
def test_it_uses_the_users_screen_when_asked(capsys, monkeypatch, tmp_path, size):
    with Desk(*size) as own:
        monkeypatch.setenv("DISPLAY", own.name)
        monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
        code, text = run(capsys, "--own-screen", "--output", tmp_path)
    assert "your own screen" in text
    assert_miss_then_hit(code, text, tmp_path)


def test_an_output_that_is_a_file_is_refused_before_anything_starts(capsys, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.delattr(subprocess, "Popen")
    code, text = run(capsys, "--output", tmp_path / "file")
    assert code == 2
    assert "--output" in text
