"""Each feature that has a size, at its usual size and at ten times that. `scaling` has screens."""

import tempfile
from functools import partial
from pathlib import Path

import trueaim
from benchmarks.speed import callers
from benchmarks.speed.jobs import JOBS, open_stage, open_windows
from benchmarks.speed.timing import Times, row, table
from tests.rig.desk import eventually
from tests.rig.shell import Shell
from trueaim.plugin.history import REMOVED, keep_latest_images


def _action(name, stage, runs, n):
    with callers.python(stage.desk) as call:
        return stage.time(call, JOBS[name], runs, n)


def _batch(caller, stage, runs, n):
    with caller(stage.desk) as call:
        return stage.time(call, JOBS["press"], runs, n, batch=n)


def _history(stage, runs, n):
    image = {"type": "image", "source": {"type": "base64", "data": "A" * 400_000}}
    reply = {"role": "user", "content": [{"type": "tool_result", "content": [image]}]}
    history, times = [{"role": "assistant", "content": [{"type": "tool_use"}]}, reply] * n, Times()
    for _ in range(runs):
        with times.one():
            kept = keep_latest_images(history, 8)
    assert str(kept).count(REMOVED) == n - 8
    return times


def _report(stage, runs, n):
    with tempfile.TemporaryDirectory() as folder, Shell(stage.desk) as shell:
        with trueaim.connect(stage.desk.name, trace=folder, anchored=True) as desktop:
            desktop.screenshot()
            for step in range(n - 1):
                desktop.zoom(200 + step % 50, 50 + step // 50, 200, 120)
        page, times = Path(folder, "report.html"), Times()
        for _ in range(3):
            with times.one():
                shell.run("trueaim", "report", folder, "-o", page)
        stage.browser.send("Page.navigate", url=page.as_uri())
        eventually(
            lambda: stage.browser.js(f"typeof trace == 'object' && trace.steps.length == {n}")
        )
    return times


def _among_windows(name, stage, runs, n, **options):
    with open_windows(stage.desk, n - 2), callers.python(stage.desk, **options) as call:
        stage.reset()
        return stage.time(call, JOBS[name], runs)


FEATURES = {
    "Characters typed": (50, partial(_action, "type")),
    "Repeats of a key": (5, partial(_action, "press")),
    "Notches scrolled": (3, partial(_action, "scroll")),
    "Characters put on the clipboard": (1000, partial(_action, "clipboard, set")),
    "Characters read from the clipboard": (1000, partial(_action, "clipboard, read")),
    "Controls listed": (100, partial(_action, "elements")),
    "Windows listed": (6, partial(_among_windows, "windows")),
    "Windows open during a click": (6, partial(_among_windows, "click")),
    "The same, with `--only-app`": (6, partial(_among_windows, "click", only_app=["chromium"])),
    "Windows open during typing": (6, partial(_among_windows, "type")),
    "Keys in an OpenAI batch": (2, partial(_batch, callers.gpt)),
    "Keys in a Gemini batch": (2, partial(_batch, callers.google)),
    "Turns of history pruned": (30, _history),
    "Steps in `trueaim report`": (100, _report),
}


def compare(screens, runs, alone):
    table("Feature", "Usual size", "Time", "At ten times", "Ratio")
    with open_stage() as stage:
        for feature, (n, measure) in FEATURES.items():
            stage.reset()
            usual, large = measure(stage, runs, n), measure(stage, runs, 10 * n)
            row(feature, f"{n:,}", usual.brief, large.brief, f"{large.median / usual.median:.1f}")
