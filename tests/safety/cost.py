"""What the safety rules and the accessibility tree cost: `python -m tests.safety.cost`."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from dataclasses import replace
from statistics import median

from tests.rig.accessible import AccessibleDesk
from tests.rig.browser import Browser
from tests.rig.desk import eventually
from tests.rig.form import Form
from trueaim import Desktop
from trueaim.aim.geometry import Point
from trueaim.backends import x11
from trueaim.loop.actions import Click
from trueaim.loop.engine import Engine

ROUNDS = 20
BUTTON = """<button style="position:absolute;left:{}px;top:280px;width:80px;height:40px"
onmousedown="this.textContent++">0</button>"""


def milliseconds(work, rounds=ROUNDS):
    spent = []
    for n in range(rounds):
        began = time.perf_counter()
        work(n)
        spent.append(1000 * (time.perf_counter() - began))
    return f"{median(spent):.2f} ms"


def engine_on(desk, *, tree):
    backend = x11.open_backend(desk.name)
    return Engine(lambda: backend if tree else replace(backend, open_tree=None))


def clicks(desk, spots, *, tree, rounds=ROUNDS):
    with Desktop(engine_on(desk, tree=tree)) as desktop:
        desktop.screenshot()
        time.sleep(1.5)
        results = []
        for n in range(rounds):
            frame = desktop.screenshot().frame
            results.append(desktop.click(*frame.from_screen(Point(*spots[n % 2]))))
    named = sum("control" in result.facts for result in results)
    return f"{median(r.milliseconds['total'] for r in results):.0f} ms, {named}/{rounds} named"


def release_after_kill(desk):
    program = "import trueaim; trueaim.connect().key('shift', 'down'); print(flush=True); input()"
    agent = desk.spawn(sys.executable, "-c", program, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    agent.stdout.readline()
    assert desk.held()
    return milliseconds(lambda _: (desk.stop(agent), eventually(lambda: not desk.held())), 1)


def main():
    with AccessibleDesk(1920, 1080) as desk:
        with closing(engine_on(desk, tree=True)) as engine:
            desktop = Desktop(engine)
            print("screenshot:", milliseconds(lambda _: desktop.screenshot()))
            policy, click = engine.session.policy, Click()
            checks = milliseconds(lambda _: (policy.permit(click, False), policy.admit(click)), 500)
            print("checks before an action:", checks)
        with Browser(desk, "--force-renderer-accessibility") as browser:
            browser.show(BUTTON.format(260) + BUTTON.format(560))
            for tree in (False, True):
                print(f"click, {tree=}:", clicks(desk, [(300, 300), (600, 300)], tree=tree))
        with Form(desk) as form:
            spots = [form.middle("Dismiss"), form.middle("Save")]
            with form.frozen():
                for tree in (False, True):
                    print(f"frozen click, {tree=}:", clicks(desk, spots, tree=tree, rounds=6))
        print("release after SIGKILL:", release_after_kill(desk))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["XDG_STATE_HOME"]:
        main()
