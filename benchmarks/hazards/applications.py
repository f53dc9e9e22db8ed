"""Stale and good presses in real applications, where libatspi's account is the truth.

    python -m benchmarks.hazards.applications --set tuning --presses 60

A press is stale if another control, or another row, is under the point than at the look.
trueaim's presses never reach the application, so its time for a good one includes waiting in vain.

Debian packages: xdotool xinput at-spi2-core python3-gi gir1.2-atspi-2.0 adwaita-icon-theme
librsvg2-common; for tuning, thunar gtk-3-examples qt5ct pcmanfm-qt featherpad geany keepassxc
xarchiver pluma speedcrunch; held out, caja lxqt-archiver unzip xfce4-appfinder qdirstat kid3-qt.
"""

import argparse
import io
import itertools
import random
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial

from PIL import Image

from benchmarks.hazards.happenings import SETTLE, Case
from benchmarks.hazards.outcome import Outcome, open_desktop, press, summarise
from benchmarks.hazards.programs import (
    Unanswered,
    open_application,
)
from trueaim.aim.geometry import Point

SETS = {
    "tuning": [
        *("thunar", "widget-factory", "qt5ct", "pcmanfm-qt", "featherpad"),
        *("geany", "keepassxc", "xarchiver", "pluma", "speedcrunch"),
    ],
    "held-out": ["caja", "lxqt-archiver", "appfinder", "qdirstat", "kid3"],
}


def is_blank(frame, box):
    """Some controls that libatspi calls showing draw nothing, so nobody would aim at them."""
    x, y, width, height = box
    corners = (frame.from_screen(Point(*p)) for p in ((x, y), (x + width - 1, y + height - 1)))
    area = Image.open(io.BytesIO(frame.png)).crop([n for corner in corners for n in corner])
    darkest, lightest = area.convert("L").getextrema()
    return lightest - darkest < 30


def run_case(name, app, desktop, seed, harmful):
    """None if the thing that happened was not of the kind asked for."""
    dice = random.Random(seed)
    case = Case(app, dice, app.ask("controls"))
    if not any(case.aim() for _ in range(10)):
        return None
    # No press arrives, so a second on the same control is rightly taken for a repeat.
    if case.target["identity"] == app.last_pressed:
        return None
    frame = desktop.screenshot().frame
    if case.is_stale() or is_blank(frame, case.target["box"]):
        return None
    happen = case.choose_happening(harmful)
    try:
        happen()
        time.sleep(SETTLE)
        if case.is_stale() != harmful:
            return None
        x, y = frame.from_screen(Point(*case.point))
        result, seconds = press(desktop, {"x": x, "y": y, "frame": frame.id})
        app.last_pressed = app.last_pressed if result.refusal else case.target["identity"]
        if case.is_stale() != harmful:
            return None
    finally:
        if happen == case.dialog:
            case.close_dialog()
    kind = f"{name}/{happen.__name__}/{case.target['role']}"
    return Outcome(kind, seed, harmful, result.refusal is None, result.text, seconds)


def run_application(name, presses, options):
    seeds = itertools.count(1_000_000 * options.seed)
    with (
        open_application(name, options.seed) as app,
        open_desktop(app.desk, options.tree) as desktop,
    ):
        for harmful in (True, False) * presses:
            for seed in itertools.islice(seeds, 100):
                with suppress(Unanswered):
                    if outcome := run_case(name, app, desktop, seed, harmful):
                        break
            else:
                raise RuntimeError(f"{name} gave no case in 100 tries")
            yield outcome


def run_all(options, presses, name):
    outcomes = []
    for outcome in run_application(name, presses, options):
        outcomes.append(outcome)
        if options.set == "tuning" and not outcome.right:
            print(f"{outcome.kind} {outcome.seed}: {outcome.text}", flush=True)
    return outcomes


def main():
    parser = argparse.ArgumentParser(
        "python -m benchmarks.hazards.applications", description=__doc__.splitlines()[0]
    )
    add = parser.add_argument
    add("--set", choices=SETS, default="tuning", help="a held-out set prints only its totals")
    add("--presses", type=int, default=60, help="this many stale ones, and as many good ones")
    add("--tree", action="store_true", help="let trueaim use the accessibility tree")
    add("--seed", type=int, default=1)
    add("--apps", nargs="+", help="some of the set's applications")
    add("--jobs", type=int, default=5, help="desktops to run at once")
    options = parser.parse_args()
    names, tuning = options.apps or SETS[options.set], options.set == "tuning"
    if not set(names) <= set(SETS[options.set]):
        parser.error(f"the {options.set} set has {', '.join(SETS[options.set])}")
    with ProcessPoolExecutor(options.jobs) as pool:
        done = pool.map(partial(run_all, options, options.presses // len(names)), names)
        outcomes = [outcome for some in done for outcome in some]
    print(summarise(outcomes, by_kind=tuning))


if __name__ == "__main__":
    main()
