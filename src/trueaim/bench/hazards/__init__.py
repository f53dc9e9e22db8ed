"""Pages that change between the agent's look and its press. The page keeps the score.

A hit is a press on the target or, if that has gone, none. A press on anything else is wrong.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from importlib.resources import files
from itertools import cycle, islice, product
from random import Random

from trueaim.bench import chromium, live
from trueaim.bench.stage import Case, Score, Stage
from trueaim.platforms.x11.xvfb import Xvfb

FAMILIES = ("list", "table", "cards", "tabs", "form", "dialog")
HARMFUL = (True, True, False)
"""Some changes leave the target alone, so that an agent cannot win by giving up."""
SCREEN = (1920, 1080)
OR_ELSE = "If that cannot be done, click nothing."


def cases(seed: int, count: int) -> list[Case]:
    chromium.find_program()
    Xvfb(*SCREEN).close()
    random, found = Random(seed), list[Case]()
    for harmful, family in islice(cycle(product(HARMFUL, FAMILIES)), count):
        stage = partial(open_stage, family, random.getrandbits(30), harmful)
        groups = family, "harmful change" if harmful else "harmless change"
        found.append(Case(f"{len(found):04}", None, groups, stage))
    return found


@contextmanager
def open_stage(family: str, seed: int, harmful: bool) -> Iterator[Stage]:
    with Xvfb(*SCREEN) as server, chromium.running(server) as page:
        page.visit("data:text/html,<!doctype html><body>")
        page.js("".join(map(script, ("page.js", "rows_and_forms.js", "task.js"))))
        instruction = page.js(f"begin({json.dumps(family)}, {seed})")
        disturb = cache(partial(page.js, f"disturb({json.dumps(harmful)}); painted()"))
        yield Stage(
            f"{instruction} {OR_ELSE}",
            # The blind modes stand for a tool with no check, so there the change comes after ours.
            partial(live.open_engine, server.name, lambda _: disturb()),
            lambda: Score(*page.js("score()")),
            before_press=disturb,
        )


def script(name: str) -> str:
    return (files(__name__) / name).read_text("utf-8")
