"""python -m benchmarks.labels

With the tree off, the pointer is moved to each label that libatspi shows in a window, its menus and
a dialog. Names that occur twice are left out. At 4K the theme is dark. It needs Debian's builds of
the applications in scenes.py. For times, with the OCR model loaded: `--times --apps writer
keepassxc widget-factory`.
"""

import argparse
import itertools
import statistics
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from benchmarks import labels
from benchmarks.hazards.outcome import open_desktop
from benchmarks.labels.scenes import SCREENS, SET_ASIDE, TUNED, scenes
from trueaim.aim.geometry import Point
from trueaim.reading import matching, recogniser

SETS = {"tuned": TUNED, "set-aside": SET_ASIDE}
MOST_IN_A_SCENE = 14


def main():
    parser = argparse.ArgumentParser("python -m benchmarks.labels", description=labels.__doc__)
    add = parser.add_argument
    add("--set", choices=SETS, default="tuned", help="the set-aside one prints only its totals")
    add("--apps", nargs="+")
    add("--screens", nargs="+", choices=SCREENS, default=list(SCREENS))
    add("--jobs", type=int, default=2, help="desktops to run at once")
    add("--times", action="store_true", help="time the search instead, on a quiet machine")
    options = parser.parse_args()
    apps = options.apps or list(SETS[options.set])
    if options.times:
        return print_times(apps)
    runs = list(itertools.product(apps, options.screens))
    with ProcessPoolExecutor(options.jobs) as pool:
        counts = list(pool.map(partial(run, tell=options.set == "tuned"), runs))
    for screen in options.screens:
        total = sum((n for (_, s), n in zip(runs, counts, strict=True) if s == screen), Counter())
        print(f"{screen}: {total.total()} labels, {dict(total)}")
    return None


def run(place, tell):
    """A move finds its label as a click does, and leaves the application as it was."""
    (app, screen), counts = place, Counter()
    for desk, shown, menu in scenes(app, screen, dark=screen == "4K"):
        rest = menu.area.centre if menu else Point(desk.width - 2, desk.height - 2)
        with open_desktop(desk, tree=False) as desktop:
            for thing in _labelled(shown, SCREENS[screen][2]):
                desk.run("xdotool", "mousemove", *map(str, rest))
                desktop.wait(2, "still")
                result = desktop.perform("move", {"label": thing.name, "show": "none"})
                x, y = (int(w[2:]) for w in desk.run("xdotool", "getmouselocation").split()[:2])
                outcome = "found" if thing.holds(Point(x, y)) else result.refusal or "wrong"
                counts[str(outcome)] += 1
                if tell and outcome != "found":
                    print(app, screen, outcome, thing, (x, y), result.text, flush=True)
    print(app, screen, dict(counts), flush=True)
    return counts


def _labelled(shown, scale):
    """Those whose name is their own. Submenus come last, as one may stay open."""
    names = Counter(matching.key(thing.name) for thing in shown)
    own = [t for t in shown if t.shows_its_name(scale) and names[matching.key(t.name)] == 1]
    step = -(-len(own) // MOST_IN_A_SCENE) or 1
    return sorted(own[::step], key=lambda thing: thing.role == "menu")


def print_times(apps):
    recogniser.load()
    times = {"unread screen": [], "screen already read": [], "menu just opened": []}

    def timed(kind, desktop, thing):
        result = desktop.perform("move", {"label": thing.name, "show": "none"})
        times[kind] += [] if result.refusal else [result.milliseconds["label"]]

    for app in apps:
        for desk, shown, menu in scenes(app, "1080p", dark=False):
            for thing in _labelled(shown, 1)[:1] if menu else _labelled(shown, 1)[-3:]:
                with open_desktop(desk, tree=False) as desktop:
                    if menu:
                        desk.run("xdotool", "key", "Escape", "sleep", "0.6")
                        shot = desktop.screenshot().frame
                        desktop.perform("click", shot.from_screen(menu.area.centre)._asdict())
                        timed("menu just opened", desktop, thing)
                        continue
                    for kind in ("unread screen", "screen already read"):
                        desktop.wait(1.6)
                        timed(kind, desktop, thing)
    for kind, taken in times.items():
        median, worst = statistics.median(taken), statistics.quantiles(taken, n=20)[-1]
        print(f"{kind}: median {median:.0f} ms, 95% within {worst:.0f} ms, of {len(taken)}")


if __name__ == "__main__":
    main()
