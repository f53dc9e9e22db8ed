"""Median screenshot and click times for each back end that runs on Linux, at 1080p.

python -m benchmarks.backends [--rounds N]
"""

import argparse
import os
import statistics
import time
from contextlib import contextmanager
from unittest import mock

import trueaim
from tests.rig.browser import Browser
from tests.rig.desk import Desk
from tests.rig.sight import find
from tests.rig.ssh import Sshd
from tests.rig.sway import Sway
from tests.suite.behaviour import CYAN, look
from tests.suite.page import PageStage


@contextmanager
def x11():
    with Desk() as desk, Browser(desk) as browser, trueaim.connect(desk.name) as desktop:
        yield desktop, browser


@contextmanager
def sway():
    with Sway() as desk, desk.browser() as browser, desk.connect() as desktop:
        yield desktop, browser


@contextmanager
def ssh():
    with Desk() as desk, Browser(desk) as browser, Sshd() as sshd:
        sshd.install("trueaim")
        with (
            mock.patch.dict(os.environ, PATH=sshd.path),
            trueaim.connect(f"ssh://far?display={desk.name}", allow_input=True) as desktop,
        ):
            yield desktop, browser


def timed(action, *arguments):
    began = time.perf_counter()
    result = action(*arguments)
    return result, 1000 * (time.perf_counter() - began)


def one_round(desktop, browser):
    """On a page just loaded, with the pointer elsewhere, so that each click travels and hits."""
    stage = PageStage(desktop, browser)
    _, screenshot_ms = timed(desktop.screenshot)
    x, y, _ = look(stage, CYAN)
    desktop.move(x + 400, y + 400, show="none")
    zoom = desktop.zoom(x - 60, y - 60, 120, 120)
    time.sleep(0.6)  # A model takes longer, and the last press must not make this a double-click.
    proof, click_ms = timed(desktop.click, *find(zoom.frame.png))
    if (proof.verdict, stage.state()["hits"]) != ("changed", 1):
        raise SystemExit(f"A click went wrong, so its time means nothing: {proof.text}")
    return screenshot_ms, click_ms


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=21)
    rounds = parser.parse_args().rounds
    print("| Back end | Screenshot, ms | Click with verdict, ms |\n|---|---|---|")
    for name, back_end in {"X11": x11, "sway": sway, "ssh on loopback, to X11": ssh}.items():
        with back_end() as parts:
            one_round(*parts)
            times = [one_round(*parts) for _ in range(rounds)]
        screenshot, click = map(statistics.median, zip(*times, strict=True))
        print(f"| {name} | {screenshot:.0f} | {click:.0f} |", flush=True)


if __name__ == "__main__":
    main()
