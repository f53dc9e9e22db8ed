"""python -m benchmarks.turns

Each task has 11 to 22 actions, and is checked from the application's own state. A list that stops
is sent on from there, at the cost of a turn. One action a turn is counted, not run: a first
screenshot, and one after each action other than a wait. It needs Debian's builds of Mousepad,
Writer, Calc, Thunar, KeePassXC, galculator, Firefox, Geany, FeatherPad and PCManFM-Qt.
"""

import argparse
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from subprocess import CalledProcessError

from benchmarks import turns
from benchmarks.hazards.outcome import open_desktop
from benchmarks.labels.scenes import things
from benchmarks.turns.plans import PLANS
from benchmarks.workplace import workplace
from trueaim.bench.tasks.catalogue import TASKS
from trueaim.reading import matching

MOST_SETBACKS = 4
PIXELS_A_TOKEN = 750


@dataclass
class Tally:
    actions: int = 0
    """Without waits, which a model that looks after each action seldom needs."""
    turns: int = 0
    tokens: int = 0
    screenshot_tokens: int = 0
    setbacks: int = 0
    done: bool = False


def main():
    parser = argparse.ArgumentParser("python -m benchmarks.turns", description=turns.__doc__)
    parser.add_argument("tasks", nargs="*", default=list(TASKS))
    parser.add_argument("--tree", action="store_true", help="use the accessibility tree")
    parser.add_argument("--keep", type=Path, help="a folder for each turn's text and pictures")
    parser.add_argument("--jobs", type=int, default=2, help="desktops to run at once")
    options, tallies = parser.parse_args(), []
    with ProcessPoolExecutor(options.jobs) as pool:
        done = pool.map(partial(run, tree=options.tree, keep=options.keep), options.tasks)
        for name, tally in zip(options.tasks, done, strict=True):
            tallies.append(tally)
            print(name, tally, flush=True)
    total = {key: sum(vars(tally)[key] for tally in tallies) for key in vars(Tally())}
    plain_turns = total["actions"] + len(tallies)
    plain_tokens = sum((tally.actions + 1) * tally.screenshot_tokens for tally in tallies)
    print(f"{total['done']} of {len(tallies)} done, with {total['actions']} actions.")
    print(f"Turns: {total['turns']}, {total['turns'] / plain_turns:.1%} of {plain_turns}.")
    print(f"Image tokens: {total['tokens']}, {total['tokens'] / plain_tokens:.1%}.")


def run(name, tree, keep):
    task, tally = TASKS[name], Tally()
    with workplace(files=task.files) as (desk, home), open_desktop(desk, tree) as desktop:

        def turn(action, arguments):
            result = desktop.perform(action, arguments)
            tally.turns += 1
            tally.tokens += sum(f.width * f.height for f in result.frames) // PIXELS_A_TOKEN
            for frame in result.frames if keep else ():
                (keep / f"{name}-{tally.turns}.txt").write_text(result.text, encoding="utf-8")
                (keep / f"{name}-{tally.turns}-{frame.kind}.png").write_bytes(frame.png)
            return result

        look = turn("screenshot", {})
        tally.screenshot_tokens = tally.tokens
        for steps in PLANS[name]:
            tally.actions += sum(step["action"] != "wait" for step in steps)
            while steps and tally.setbacks <= MOST_SETBACKS:
                shot = next(frame for frame in look.frames if frame.kind == "screenshot")
                shown = things(desk, 1) if any("at" in step for step in steps) else []
                sent = [_spelt_out(step, shown, shot, home) for step in steps]
                look = turn("steps", {"steps": sent, "frame": shot.id})
                steps = _left(steps, look)
                tally.setbacks += bool(steps)
        tally.done = _comes_true(lambda: task.done(home, desk.run))
    return tally


def _spelt_out(step, shown, shot, home):
    """libatspi stands in for the model's eyes, while the screen is as its last look showed it."""
    step = dict(step)
    if "text" in step:
        step["text"] = step["text"].replace("~", str(home))
    if place := step.pop("at", None):
        named = [thing for thing in shown if matching.is_named(thing.name, place)]
        if named:
            step.pop("label", None)
            step |= shot.from_screen(max(named, key=lambda t: t.menus).area.centre)._asdict()
        else:
            step["label"] = place
    return step


def _left(steps, result):
    """What a model sends after a list has stopped. It aims by eye at a label that was refused."""
    told = result.facts.get("steps") or [{"ran": False}] * len(steps)
    left = [step for step, facts in zip(steps, told, strict=True) if not facts["ran"]]
    if left and result.refusal in ("not_found", "ambiguous") and "near" not in left[0]:
        first, *rest = left
        if first["action"] == "wait":
            return rest
        if first["action"] == "click" and "label" in first:
            return [first | {"at": first["label"]}, *rest]
    return left


def _comes_true(check):
    for _ in range(20):
        with suppress(OSError, CalledProcessError):
            if check():
                return True
        time.sleep(0.5)
    return False


if __name__ == "__main__":
    main()
