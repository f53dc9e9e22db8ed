"""What the safety rules and the accessibility tree cost."""

import sys
import time
from contextlib import closing
from dataclasses import replace

from benchmarks.speed.scenes import BUTTONS, blank
from benchmarks.speed.timing import Times, row, table
from tests.rig.accessible import AccessibleDesk
from tests.rig.browser import Browser
from tests.rig.desk import PIPES, eventually
from tests.rig.form import Form
from trueaim import Desktop
from trueaim.aim.geometry import Point
from trueaim.loop.engine import Engine
from trueaim.platforms.x11.backend import open_backend
from trueaim.protocol.actions import Click


def _engine(desk, *, tree):
    backend = open_backend(desk.name)
    return Engine(lambda: backend if tree else replace(backend, open_tree=None))


def _checks(desk):
    with closing(_engine(desk, tree=True)) as engine:
        Desktop(engine).screenshot()
        policy, click, times = engine.session.policy, Click(), Times()
        for _ in range(500):
            with times.one():
                policy.permit(click)
                policy.admit(click)
    row("The checks before an action", times.brief, "")


def _clicks(desk, where, spots, runs):
    for tree in (False, True):
        times, named = Times(), 0
        with Desktop(_engine(desk, tree=tree)) as desktop:
            desktop.screenshot()
            time.sleep(1.5)
            for run in range(runs):
                spot = desktop.screenshot().frame.from_screen(Point(*spots[run % 2]))
                with times.one():
                    named += "control" in desktop.click(*spot).facts
        how = "with" if tree else "without"
        row(f"A click in {where}, {how} the tree", times.brief, f"{named} of {runs}")


def _release_after_kill(desk):
    program = "import trueaim; trueaim.connect().key('shift', 'down'); print(flush=True); input()"
    agent = desk.spawn(sys.executable, "-c", program, **PIPES)
    agent.stdout.readline()
    assert desk.held()
    with (times := Times()).one():
        desk.stop(agent)
        eventually(lambda: not desk.held())
    row("Releasing a key after SIGKILL", times.brief, "")


def costs(screens, runs, alone):
    table("What", "Median", "Controls named")
    with AccessibleDesk() as desk:
        _checks(desk)
        with Browser(desk, "--force-renderer-accessibility") as browser:
            browser.show(blank())
            _clicks(desk, "Chromium", BUTTONS, runs)
        with Form(desk) as form:
            spots = [form.middle("Dismiss"), form.middle("Save")]
            with form.frozen():
                _clicks(desk, "a frozen GTK application", spots, 6)
        _release_after_kill(desk)
