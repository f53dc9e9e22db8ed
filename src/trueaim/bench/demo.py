"""The demo: a miss on the practice range, caught by the verdict and corrected from the close-up."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path

from trueaim.aim.frames import Frame
from trueaim.aim.geometry import Point, Rect
from trueaim.bench import memory, poster
from trueaim.bench.layout import COLOURS, SMALLEST_SCREEN, Plan, lay_out
from trueaim.bench.practice import Range
from trueaim.bench.sight import find_colour, picture
from trueaim.bench.stage import Press
from trueaim.errors import Reason, Refused, Unsupported
from trueaim.loop.desktop import Desktop
from trueaim.loop.session import read_displays
from trueaim.platforms.x11.xvfb import Xvfb
from trueaim.protocol.messages import Result
from trueaim.targets import connect, opener
from trueaim.trace.paths import make_folder

PLAN = Plan("demo 51", 1920, 1080, dark=False, kind="square", size=8)
SLIP = 13
"""How many screen pixels too low the first click is aimed."""
PICTURES = ("1-screenshot.png", "2-miss.png", "3-hit.png")


def run(output: Path, own_screen: bool) -> None:
    output = make_folder(output, "--output")
    with _open(own_screen) as (desktop, plan, presses):
        results = _shoot(desktop, lay_out(plan).target.name)
    for name, result in zip(PICTURES, results, strict=True):
        (output / name).write_bytes(_frame(result).png)
    poster.draw(*results, target_size=PLAN.size).save(output / "demo.png", optimize=True)
    received = ", then ".join(f"({x},{y}) on {on}" for (x, y), on in presses) or "no press"
    print(
        f"\nThe range itself received: {received}.\nPictures are in {output}; start with demo.png."
    )
    if [press.on for press in presses] != ["nothing", "target"]:
        raise Refused(
            Reason.DEMO_FAILED, "That is not a miss and then a hit. Run `trueaim doctor`."
        )


def _shoot(desktop: Desktop, colour: str) -> list[Result]:
    """Knows the target by its colour only."""
    print(f"\n1. Look for the {colour} square, which is {PLAN.size} px wide.")
    look = desktop.screenshot()
    x, y = _find(look, colour)
    print(f"   {_frame(look).caption}\n   The square is at ({x},{y}).")

    slip = round(SLIP * _frame(look).scale)
    print(f"\n2. Click {slip} px too low on purpose, as a model might.")
    miss = desktop.click(x, y + slip, look)
    print(f"   {miss.text}\n   {_frame(miss).caption}")

    x, y = _find(miss, colour)
    print(f"\n3. Find the square in the close-up, and click ({x},{y}) there.")
    hit = desktop.click(x, y, miss)
    print(f"   {hit.text}\n   {_frame(hit).caption}")
    return [look, miss, hit]


@contextmanager
def _open(own_screen: bool) -> Iterator[tuple[Desktop, Plan, list[Press]]]:
    if not own_screen and not (sys.platform == "linux" and shutil.which("Xvfb")):
        print("Running in memory, as there is no Xvfb here. Your screen is not touched.")
        practice = Range(PLAN)
        with Desktop(memory.open_engine(practice)) as desktop:
            yield desktop, PLAN, practice.presses
        return
    with ExitStack() as stack:
        if own_screen:
            display, area = _own_monitor()
            print(f"Running on your own screen, {display}. Leave the mouse alone for a moment.")
        else:
            area = Rect(0, 0, PLAN.width, PLAN.height)
            display = stack.enter_context(Xvfb(*area.size)).name
            print("Running on a private Xvfb, with real input. Your screen is not touched.")
        from trueaim.bench.window import showing  # python-xlib is installed on Linux only

        plan = replace(PLAN, width=area.width, height=area.height)
        presses = stack.enter_context(showing(plan, display, Point(area.x, area.y)))
        yield stack.enter_context(connect(display)), plan, presses


def _own_monitor() -> tuple[str, Rect]:
    display = os.environ.get("DISPLAY")
    if sys.platform != "linux" or not display or os.environ.get("WAYLAND_DISPLAY"):
        raise Unsupported("--own-screen needs an X11 session and DISPLAY. Leave the option out.")
    with closing(opener(display)()) as backend:
        area = read_displays(backend)[0]
    if not area.covers(Rect(area.x, area.y, *SMALLEST_SCREEN)):
        size = "{}x{}".format(*SMALLEST_SCREEN)
        raise Unsupported(f"The range needs a monitor of {size} or more. Leave --own-screen out.")
    return display, area


def _find(result: Result, colour: str) -> Point:
    if found := find_colour(picture(_frame(result)), COLOURS[colour]):
        return found
    raise Refused(
        Reason.DEMO_FAILED, f"The {colour} square is not in the image. Run `trueaim doctor`."
    )


def _frame(result: Result) -> Frame:
    assert result.frame
    return result.frame
