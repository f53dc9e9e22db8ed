"""An agent that reads pixels: it clicks the text that the instruction quotes.

It has one strategy, of which each mode allows a part. Read the screenshot; zoom on the likeliest
areas until one reads exactly; click; and if the verdict is `unchanged`, go on to the next place.
"""

import re
from collections.abc import Iterator

from trueaim.aim.frames import Frame
from trueaim.aim.geometry import Rect
from trueaim.bench.agents.reading import Match, find
from trueaim.bench.agents.task import Task
from trueaim.bench.sight import click, find_clusters, picture, zoom
from trueaim.loop.desktop import Desktop

QUOTED = re.compile(r"""(?<!\w)(["'`])(.+?)\1(?!\w)""")
SPARE_STEPS = 3
"""Kept back from the search, for the screenshot and the clicks."""


def attempt(task: Task, desktop: Desktop) -> None:
    quotes = [text for _, text in QUOTED.findall(task.instruction) if text.strip()]
    for frame, match in _places(task, desktop, max(quotes, key=len, default=task.instruction)):
        if click(desktop, frame, match.point).verdict != "unchanged":
            return


def _places(task: Task, desktop: Desktop, phrase: str) -> Iterator[tuple[Frame, Match]]:
    """Where the phrase may be, the likeliest first. It looks no further than it is asked to."""
    screen = desktop.screenshot().frames[-1]
    glimpses = find(screen, phrase)

    def promise(area: Rect) -> float:
        return max((match.likeness for match in glimpses if area.holds(match.point)), default=0)

    areas = find_clusters(picture(screen)) if "zoom" in task.actions else []
    guesses = []
    for area in sorted(areas, key=promise, reverse=True)[: max(0, task.max_steps - SPARE_STEPS)]:
        near = zoom(desktop, screen, area).frames[-1]
        for match in find(near, phrase):
            if match.likeness == 1:
                yield near, match
            else:
                guesses.append((near, match))
    guesses = guesses or [(screen, match) for match in glimpses]
    yield from sorted(guesses, key=lambda guess: -guess[1].likeness)
