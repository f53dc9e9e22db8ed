"""However the process dies, the keyboard and mouse are left as they were found."""

import os
import signal
import subprocess
import sys
from contextlib import closing

import psutil
import pytest

from tests.rig.desk import eventually
from tests.rig.terminal import Terminal
from trueaim.platforms.x11.connection import Connection


def agent(desk, env, *lines):
    program = "\n".join(("import os, time, trueaim", "d = trueaim.connect()", *lines))
    return desk.spawn(sys.executable, "-c", program, env=env, stdout=subprocess.PIPE)


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM])
def test_nothing_stays_down(desk, env, ending):
    process = agent(
        desk,
        env,
        "d.screenshot(); d.key('ctrl+shift', 'down'); d.button('down', 900, 600)",
        "if os.fork(): print(flush=True)",
        "time.sleep(60)",
    )
    process.stdout.readline()
    assert len(desk.held()) == 3
    os.kill(process.pid, ending)  # The forked child lives on.
    eventually(lambda: not desk.held())
    desk.stop(process)


def test_a_borrowed_keymap_and_caps_lock_are_put_back(desk, env):
    def keyboard():
        desk.run("xdotool", "key", "shift")  # The server shows the map of the last keyboard used.
        with closing(Connection(desk.name)) as link:
            borrowed = any(0x1004E2D in key for key in link.x.get_keyboard_mapping(8, 248))
        return borrowed, "Caps Lock:   on" in desk.run("xset", "q")

    with Terminal(desk) as terminal:
        desk.run("xdotool", "key", "Caps_Lock")
        assert keyboard() == (False, True)
        # A frozen terminal keeps the typing waiting, with its keys borrowed.
        os.kill(terminal.process.pid, signal.SIGSTOP)
        process = agent(desk, env, "d.type('中')")
        eventually(lambda: keyboard() == (True, False))
        desk.stop(process)
        eventually(lambda: keyboard() == (False, True))
    desk.run("xdotool", "key", "Caps_Lock")


def test_the_guard_starts_with_the_first_press_and_ends_with_the_desktop(desktop):
    before = set(psutil.Process().children())
    desktop.screenshot()
    assert set(psutil.Process().children()) == before
    desktop.press("f9")
    assert len(set(psutil.Process().children()) - before) == 1
    desktop.close()
    assert set(psutil.Process().children()) == before
