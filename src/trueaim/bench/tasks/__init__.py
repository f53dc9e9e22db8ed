"""Whole tasks in real applications, from an empty desktop. What they saved is the truth.

Each other file that is made, changed or lost counts as a wrong press.
"""

import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from random import Random

from trueaim.bench import live
from trueaim.bench.stage import Case, Score, Stage
from trueaim.bench.tasks.catalogue import TASKS, Task
from trueaim.bench.tasks.profiles import SETTINGS, VARIABLES
from trueaim.clock import Clock

SCREEN = (1920, 1080)
INPUTS = ("click", "drag", "scroll", "type", "press", "launch", "wait")
PROGRAMS = {
    "writer": "lowriter",
    "calc": "localc",
    "firefox": "firefox-esr",
    "pcmanfm": "pcmanfm-qt",
}
"""Where the first word of a task's name is not its program."""
MADE_UNASKED = ("Desktop", "Downloads")
SAVING_SECS = 5


def cases(seed: int, count: int) -> list[Case]:
    """No task comes twice, so there may be fewer than `count`."""
    names = Random(seed).sample(sorted(TASKS), len(TASKS))[:count]
    kinds = {name: name.partition("-")[0] for name in names}
    live.need("xclip", "xdotool", *sorted({PROGRAMS.get(kind, kind) for kind in kinds.values()}))
    return [Case(name, None, (kinds[name],), partial(open_stage, TASKS[name])) for name in names]


@contextmanager
def open_stage(task: Task) -> Iterator[Stage]:
    with live.running(SCREEN, SETTINGS | task.files, **VARIABLES) as (desktop, home):
        start = contents(home)

        def run(*command: str) -> str:
            return subprocess.check_output(
                command, env=desktop.env, stderr=subprocess.DEVNULL, timeout=SAVING_SECS, text=True
            )

        def score() -> Score:
            wrong = len(strays(task.instruction, start, contents(home)))
            return Score(task.is_done(home, run) and not wrong, wrong)

        yield Stage(
            task.instruction,
            partial(live.open_engine, desktop.name, lambda _: None, spawn=desktop.launch),
            score,
            inputs=INPUTS,
            one_press=False,
            before_last_score=lambda: Clock().wait_for(lambda: score().hit, SAVING_SECS, every=0.5),
            setting=f"The home folder, ~, is {home}.",
        )


def contents(home: Path) -> dict[Path, bytes | None]:
    """What a person would see in the folder. Settings and lock files are hidden."""
    tops = [path for path in home.glob("[!.]*") if path.name not in MADE_UNASKED]
    found: dict[Path, bytes | None] = {}
    for path in (*tops, *(path for top in tops for path in top.rglob("[!.]*"))):
        try:
            found[path] = path.read_bytes()
        except OSError:  # It is a folder, or has just been renamed.
            found[path] = None
    return found


def strays(
    instruction: str, before: dict[Path, bytes | None], now: dict[Path, bytes | None]
) -> set[Path]:
    """Files and folders that were made, changed or lost, though the instruction names none."""
    named = set(re.findall(r"\w+(?:\.\w+)?", instruction))
    return {path for path, _ in before.items() ^ now.items() if path.name not in named}
