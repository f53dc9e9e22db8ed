"""Median screenshot and click times of each back end, on the shared suite's stage.

python -m benchmarks.backends [x11] [sway] [ssh] [gnome] [native]

`native` takes over this machine's own Windows or macOS desktop.
"""

import argparse
import os
import time
from contextlib import closing
from unittest import mock

import trueaim
from benchmarks.speed.timing import Times, row, table
from tests.rig.browser import Browser
from tests.rig.desk import Desk
from tests.rig.native import native_stage
from tests.rig.sight import find
from tests.rig.ssh import Sshd
from tests.rig.sway import Sway
from tests.suite.behaviour import CYAN, YELLOW, look
from tests.suite.page import PageStage

THINKING_SECS = 0.6
"""A model takes longer, and the last press must not make the next a double-click."""


def x11(rounds):
    with Desk() as desk, Browser(desk) as browser, trueaim.connect(desk.name) as desktop:
        yield from (PageStage(desktop, browser) for _ in range(rounds))


def sway(rounds):
    return _wayland(Sway(), rounds)


def gnome(rounds):
    from tests.rig.gnome import Gnome  # Only Linux can import it.

    return _wayland(Gnome(), rounds)


def _wayland(desk, rounds):
    with desk, desk.browser() as browser, desk.connect() as desktop:
        yield from (PageStage(desktop, browser) for _ in range(rounds))


def ssh(rounds):
    with Desk() as desk, Browser(desk) as browser, Sshd() as sshd:
        sshd.install("trueaim")
        with (
            mock.patch.dict(os.environ, PATH=sshd.path),
            trueaim.connect(f"ssh://far?display={desk.name}", allow_input=True) as desktop,
        ):
            yield from (PageStage(desktop, browser) for _ in range(rounds))


def native(rounds):
    for _ in range(rounds):
        with native_stage(display=1) as stage:
            yield stage


BACK_ENDS = {stages.__name__: stages for stages in (x11, sway, ssh, gnome, native)}


def measure(stages):
    """Each stage is fresh, with the pointer elsewhere, so that each click travels and hits."""
    shots, clicks = Times(), Times()
    for stage in stages:
        desktop = stage.desktop
        desktop.move(*look(stage, YELLOW), show="none")
        time.sleep(THINKING_SECS)
        with shots.one():
            frame = desktop.screenshot().frame
        x, y = find(frame.png, CYAN)
        dot = find(desktop.zoom(x - 60, y - 60, 120, 120).frame.png)
        time.sleep(THINKING_SECS)
        with clicks.one():
            proof = desktop.click(*dot)
        assert (proof.verdict, stage.state()["hits"]) == ("changed", 1), proof.text
    return "{}x{}".format(*frame.region.size), shots.brief, clicks.brief


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=["x11", "sway", "ssh"], metavar="BACK_END")
    parser.add_argument("--rounds", type=int, default=21)
    options = parser.parse_args()
    if not set(options.names) <= BACK_ENDS.keys():
        parser.error(f"choose among {', '.join(BACK_ENDS)}")
    table("Back end", "Monitor", "Screenshot, ms", "Click with verdict, ms")
    for name in options.names:
        with closing(BACK_ENDS[name](options.rounds)) as stages:
            row(name, *measure(stages))


if __name__ == "__main__":
    main()
