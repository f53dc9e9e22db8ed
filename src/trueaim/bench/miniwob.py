"""MiniWoB's tasks with small targets, in Chromium with real input. MiniWoB keeps the score.

There is no time limit. A hit is the full reward, and any less counts as a wrong press.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib.metadata import distribution
from itertools import cycle, islice
from pathlib import Path

from trueaim.bench import chromium
from trueaim.bench.agents import need
from trueaim.bench.stage import Case, Score, Stage
from trueaim.loop.engine import Engine
from trueaim.platforms.x11.xvfb import Xvfb
from trueaim.targets import opener

TASKS = {
    "grid-coordinate": 9,
    "click-dialog": 20,
    "email-inbox-delete": 12,
    "social-media": 14,
    "click-shades": 12,
    "use-spinner": 10,
    "use-slider": 14,
    "number-checkboxes": 13,
}
"""Each with the short side of its smallest target."""
SCREEN = (1920, 1080)
# The reward display and the marks that MiniWoB draws at each click would tell the agent too much.
# An episode ends behind the same cover whatever its reward, and no other can be started.
START = """(async seed => {
    for (const id of ['reward-display', 'click-canvas'])
        document.getElementById(id).style.display = 'none';
    core.cover_div.onclick = null;
    core.cover_div.textContent = 'OVER';
    core.EPISODE_MAX_TIME = 24 * 3600 * 1000;
    Math.seedrandom(seed);
    core.startEpisodeReal();
    await new Promise(resolve => setTimeout(resolve, 400));
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    return core.getUtterance();
})"""
REWARD = """new Promise(resolve => requestAnimationFrame(
    () => resolve(WOB_DONE_GLOBAL ? WOB_RAW_REWARD_GLOBAL : null)))"""


def cases(seed: int, count: int) -> list[Case]:
    need("miniwob", "bench")
    # A missing program is reported now, rather than at every case.
    chromium.find_program()
    Xvfb(*SCREEN).close()
    return [
        Case(f"{index:04}", TASKS[task], (task,), partial(_stage, task, f"{seed} {index}"))
        for index, task in enumerate(islice(cycle(TASKS), count))
    ]


@contextmanager
def _stage(task: str, seed: str) -> Iterator[Stage]:
    # Only the package's pages are used: importing it would load Selenium and Gymnasium.
    html = Path(str(distribution("miniwob").locate_file(f"miniwob/html/miniwob/{task}.html")))
    with Xvfb(*SCREEN) as server, chromium.running(server) as page:
        page.visit(html.as_uri())

        def score() -> Score:
            reward = page.js(REWARD)
            return Score(reward == 1, int(reward not in (None, 1)))

        yield Stage(
            page.js(f"{START}({json.dumps(seed)})"),
            lambda observer: Engine(opener(server.name), observer=observer),
            score,
            inputs=("click", "drag", "scroll"),
            one_press=False,
        )
