"""A job for every action, and a page in Chromium that confirms each one."""

import json
import math
from collections.abc import Callable
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from benchmarks.speed.scenes import BUTTONS, application
from benchmarks.speed.timing import Times
from tests.rig.accessible import AccessibleDesk
from tests.rig.browser import Browser
from tests.rig.desk import eventually
from tests.rig.sight import pixels

CONTROLS = """<title>Stage</title><style>.at{position:fixed;top:300px;background:#fff}
.hit:hover{background:#fc0} .hit:active,.held{background:#0cf}
#crowd button{width:16px;height:16px;padding:0;float:left}</style>
<textarea class=at id=field style="left:200px;width:600px;height:200px"></textarea>
<input class=at id=slider type=range style="left:200px;top:590px;width:600px">
<div class=at id=pane style="left:900px;width:400px;height:500px;overflow:auto"></div>
<div class=at id=crowd style="left:1400px;width:500px"></div>
<script>const hits = document.querySelectorAll('.hit');
pane.innerHTML = Array.from({length: 3000}, (_, n) => `<p>Line ${n * 37}</p>`).join('');
onkeydown = onkeyup = e => { field.classList.toggle('held', e.shiftKey) };
async function gather(n) {
  if (crowd.children.length == n) return;
  crowd.innerHTML = '<button aria-label=tiny></button>'.repeat(n);
  await new Promise(done => setTimeout(done, 1000));  // The accessibility tree lags.
}</script>"""
SPOTS = [{"x": x * 2 // 3, "y": y * 2 // 3} for x, y in BUTTONS]
"""Presses alternate, since one in the last one's place waits so as not to be a double-click."""
REPAINT = "repaint(20)"
FRESH = "Math.abs(255 - 20 * (turn % 4) - blue) < 10"
"""The image's commonest shade is the page's new background, give or take what compression loses."""
CLEAR = "field.value = ''; field.focus(); await new Promise(done => setTimeout(done, 1500))"
"""Without the rest, a field that the page empties between quick calls looks like an animation."""


class Job(NamedTuple):
    """`before` and `done` are JavaScript. Both see `side` and `n`; `done` sees the `reply` too."""

    action: str
    arguments: Callable
    """From the `Turn`."""
    done: str
    before: str = ""
    usual: int = 1


class Turn(NamedTuple):
    number: int
    n: int
    call: Callable

    @property
    def side(self):
        """0 and 1 by turns, so that each call has something to change."""
        return self.number % 2

    @property
    def state(self):
        return {"state": ("down", "up")[self.side]}

    @property
    def text(self):
        return {"text": ("Hello you ", "And again ")[self.side] * (self.n // 10)}

    def listed(self, action, words, **arguments):
        """The id at the start of a listing's line."""
        listing, _ = self.call(action, arguments)
        assert words in listing, listing
        return next(line.split()[0] for line in listing.splitlines() if words in line)


JOBS = {
    "screenshot": Job("screenshot", lambda _: {}, FRESH, REPAINT),
    "zoom": Job(
        "zoom", lambda _: {"x": 800, "y": 560, "width": 200, "height": 120}, FRESH, REPAINT
    ),
    "move": Job("move", lambda turn: SPOTS[turn.side], "hits[side].matches(':hover')"),
    "click": Job(
        "click",
        lambda turn: SPOTS[turn.side],
        "hits[side].textContent == 1",
        "hits[side].innerText = 0",
    ),
    "button": Job(
        "button",
        lambda turn: SPOTS[turn.number // 2 % 2] | turn.state,
        "log[0]?.type == 'mouse' + given.state",
    ),
    "drag": Job(
        "drag",
        lambda turn: (
            {"start_y": 400, "end_y": 400}
            | {"start_x": (200, 460)[turn.side], "end_x": (480, 180)[turn.side]}
        ),
        "side ? slider.value < 25 : slider.value > 75",
    ),
    "scroll": Job(
        "scroll",
        lambda turn: {"x": 730, "y": 360, "direction": "down", "amount": turn.n},
        "pane.scrollTop - was == 120 * n",
        "window.was = pane.scrollTop",
        usual=3,
    ),
    "type": Job("type", lambda turn: turn.text, "field.value == given.text", CLEAR, usual=50),
    "press": Job(
        "press",
        lambda turn: {"keys": "mw"[turn.side], "repeat": turn.n},
        "field.value == given.keys.repeat(n)",
        CLEAR,
    ),
    "key": Job("key", lambda turn: turn.state | {"keys": "shift"}, "log.at(-1)?.shift == !side"),
    "wait, 1 s": Job("wait", lambda _: {"seconds": 1}, "reply.includes('Waited 1 s')"),
    "clipboard, set": Job(
        "clipboard",
        lambda turn: turn.text,
        "await navigator.clipboard.readText() == given.text",
        usual=1000,
    ),
    "clipboard, read": Job(
        "clipboard",
        lambda _: {},
        "reply.includes(`${side}`.repeat(n))",
        "await navigator.clipboard.writeText(`${side}`.repeat(n))",
        usual=1000,
    ),
    "elements": Job(
        "elements",
        lambda _: {"find": "tiny"},
        "reply.includes(`${n} controls`)",
        "await gather(n)",
        usual=100,
    ),
    "element": Job(
        "element",
        lambda turn: {"ref": turn.listed("elements", "checkbox", find="checkbox")},
        "document.querySelector('[type=checkbox]').checked == !side",
    ),
    "windows": Job("windows", lambda _: {}, "reply.includes(document.title)"),
    "window": Job(
        "window",
        lambda turn: {"window": turn.listed("windows", ("xmessage", "Stage")[turn.side])},
        "document.hasFocus() == side",
    ),
}


class Stage:
    """The mail client at 1080p, with accessibility on, over one other window."""

    def __init__(self, desk, browser):
        self.desk, self.browser = desk, browser

    def reset(self):
        self.browser.show(application() + CONTROLS)

    def time(self, call, job, runs, n=None, **more):
        """Makes two calls for every ten runs, each after an untimed screenshot."""
        times, n = Times(), n or job.usual
        for number in range(2 * math.ceil(runs / 10)):
            turn, side = Turn(number, n, call), number % 2
            self._js(f"{job.before}; log.length = 0", side=side, n=n)
            self.browser.painted()
            call("screenshot", {})
            given = job.arguments(turn)
            with times.one():
                reply, png = call(job.action, given, **more)
            blue = png and int(np.bincount(pixels(png)[..., 2].ravel()).argmax())
            seen = {"side": side, "n": n, "given": given, "reply": reply, "blue": blue or None}
            assert self._js(f"return {job.done}", **seen), f"{job.action} failed: {reply}"
        return times

    def _js(self, body, **values):
        return self.browser.js(
            f"(async ({{{', '.join(values)}}}) => {{{body}}})({json.dumps(values)})"
        )


@contextmanager
def open_windows(desk, count):
    def listed():
        return desk.run("xprop", "-root", "_NET_CLIENT_LIST").count("0x")

    before = listed()
    programs = [desk.spawn("xmessage", "Another window") for _ in range(count)]
    eventually(lambda: listed() == before + count)
    yield
    for program in programs:
        desk.stop(program)
    eventually(lambda: listed() == before)


@contextmanager
def open_stage():
    with (
        AccessibleDesk() as desk,
        Browser(desk, "--force-renderer-accessibility") as browser,
        open_windows(desk, 1),
    ):
        allowed = ["clipboardReadWrite", "clipboardSanitizedWrite"]
        browser.send("Browser.grantPermissions", permissions=allowed)
        yield Stage(desk, browser)
