"""A slice of `python -m benchmarks.typing`: toolkits and input methods."""

import os
import signal
import sys

import pytest

from tests.rig.accessible import AccessibleDesk
from tests.rig.desk import eventually
from tests.rig.editors import EDITORS
from tests.rig.input_methods import Fcitx, IBus

CHINESE = "".join(chr(0x4E00 + 211 * n) for n in range(90))
TEXTS = ("one\ntwo", "hello Hh Ww world " * 4, "Grüße 你好 é", f"Добрый день {CHINESE} 😀 x!")


@pytest.fixture(scope="module")
def desk():
    with AccessibleDesk(1280, 900) as desk:
        yield desk


def assert_exact(desktop, editor):
    for text in TEXTS:
        assert desktop.type(text).facts.get("text_matches") is not False
    eventually(lambda: editor.text.endswith("!"), 5)
    assert editor.text == "".join(TEXTS)


@pytest.mark.parametrize("name", ["qt5", "swing", "tk"])
def test_with_no_input_method(desk, desktop, name):
    with EDITORS[name](desk=desk) as editor:
        assert_exact(desktop, editor)


def test_an_emoji_in_java_under_a_layout_with_no_v(desk, desktop):
    desk.run("setxkbmap", "ru")
    try:
        with EDITORS["swing"](desk=desk) as editor:
            desktop.type("a😀b")
            assert editor.text == "a😀b"
    finally:
        desk.run("setxkbmap", "us")


def test_text_after_an_emoji_is_read_back(desk, desktop):
    with EDITORS["qt5"](desk=desk):
        desktop.type("😀😀 end")
        desktop.press("left", repeat=3)
        assert desktop.type("the ").facts.get("text_matches") is not False


@pytest.mark.parametrize(
    ("name", "start", "engine"),
    [
        ("chromium", lambda desk: IBus(desk, "xkb:us::eng"), "xkb:us::eng"),
        ("gtk4", IBus, "libpinyin"),
        ("swing", IBus, "libpinyin"),
        ("xterm", IBus, "libpinyin"),
        ("firefox", Fcitx, "pinyin"),
        ("chromium", Fcitx, "pinyin"),
        ("qt5", Fcitx, "pinyin"),
    ],
)
def test_an_input_method_composes_nothing_and_comes_back(desk, desktop, name, start, engine):
    with start(desk) as method, EDITORS[name](desk=desk) as editor:
        method.await_field()
        assert_exact(desktop, editor)
        assert method.engine == engine


def test_a_password_and_a_date_under_pinyin(desk, desktop):
    with IBus(desk) as method, EDITORS["chromium"](desk=desk) as page:
        page.browser.show("<input id=a autofocus><input id=b type=password><input id=c type=date>")
        method.await_field()
        desktop.type("ni hao\tpäss 中\t01012020")
        assert page.browser.js("[a.value, b.value, c.value]") == ["ni hao", "päss 中", "2020-01-01"]


@pytest.mark.parametrize(("start", "engine"), [(IBus, "libpinyin"), (Fcitx, "pinyin")])
def test_the_input_method_comes_back_if_we_are_killed(desk, start, engine):
    with start(desk) as method, EDITORS["gtk3"](desk=desk) as editor:
        method.await_field()
        program = "import trueaim; trueaim.connect().type('1234\\t' * 500)"
        agent = desk.spawn(sys.executable, "-c", program)
        eventually(lambda: editor.text)
        while method.engine == engine:
            assert agent.poll() is None
        os.kill(agent.pid, signal.SIGKILL)
        eventually(lambda: method.engine == engine)
        desk.stop(agent)
