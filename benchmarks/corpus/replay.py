"""Plays a tape to the whole engine, as a desktop on a virtual clock.

A tape cannot answer input that was never filmed. So the engine is kept watching until the time at
which the tape has each input, and the picture stands still while input that comes later is awaited.
Only the panel's clock goes on, as no input can affect it.
"""

import bisect
import math
from dataclasses import dataclass
from unittest.mock import patch

import numpy as np

from trueaim import Desktop, View
from trueaim.aim.geometry import Monitor, Point, Rect
from trueaim.aim.picture import Picture
from trueaim.backend import Backend
from trueaim.bench.memory import VirtualClock
from trueaim.capture import SAMPLING_SECS, Capture
from trueaim.capture.mirror import SHORTEST_REST_SECS
from trueaim.input import Input
from trueaim.input.driver import GLIDE_STEPS, InputDriver
from trueaim.loop.engine import Engine
from trueaim.loop.handlers.pointer import GRIP_SECS
from trueaim.system import System, Window
from trueaim.verdict.judge import judge
from trueaim.verdict.judgement import MovePointer, WaitUntil
from trueaim.verdict.readiness import HOVER_ONSET_SECS

CLOCK = Rect(200, 772, 100, 28)
"""Where the panel shows the time, beside one window's button."""


@dataclass(frozen=True)
class Conditions:
    witnesses: bool = True
    """Whether the platform tells of windows, tooltips and the application's work."""
    capture_secs: float | None = None
    """If given, there are no redraw notices, and each capture takes this long."""


CONDITIONS = {
    "witnesses": Conditions(),
    "pixels": Conditions(witnesses=False),
    "40ms": Conditions(witnesses=False, capture_secs=0.04),
    "150ms": Conditions(witnesses=False, capture_secs=0.15),
}


class Player(Capture, Input):
    def __init__(self, tape, capture_secs):
        self.clock, self.facts, self._capture_secs = VirtualClock(), tape.facts, capture_secs
        (_, self._area, first), *redraws = tape.redraws
        self._ticks = [one for one in redraws if CLOCK.covers(one[1])]
        self._redraws = [one for one in redraws if not CLOCK.covers(one[1])]
        self._plane, self._damage = first.copy(), []
        self._marks, self._lag = dict(tape.facts["marks"]), 0.0
        self._pointer = Point(*tape.facts["origin"])
        if not (tape.facts["real"] or tape.facts["end"]):
            # A press that was withheld left no trace, so it may come at any time.
            del self._marks["press"], self._marks["sent"]
        self.reached = {}
        """When the engine sent each input, by the names of the marks."""

    @property
    def time(self):
        """On the tape."""
        now = self.clock.now() - self._lag
        return min([now, *(time for name, time in self._marks.items() if name != "sent")])

    def due(self, name):
        """When the tape will have reached this input."""
        return self._marks[name] + self._lag if name in self._marks else -math.inf

    def judge(self, evidence, now):
        answer = judge(evidence, now)
        due = self.due("return" if evidence.test else "leave")
        return WaitUntil(due) if isinstance(answer, MovePointer) and now < due else answer

    def monitors(self):
        return [Monitor("tape", self._area)]

    def grab(self, area):
        self._play()
        pixels = self._plane[area.within(self._area)].copy()
        if self._capture_secs:
            self.clock.nap(self._capture_secs)
        return pixels

    def take_damage(self):
        self._play()
        damage, self._damage = self._damage, []
        return None if self._capture_secs else damage

    def wait_for_damage(self, timeout):
        if self._capture_secs:
            self.clock.nap(min(timeout, SAMPLING_SECS))
        elif not self._damage:
            due = self._redraws[0][0] - self.time if self._redraws else math.inf
            tick = self._ticks[0][0] - self.clock.now() if self._ticks else math.inf
            self.clock.nap(min(timeout, max(min(due, tick), 0.001)))

    def move(self, to):
        self._pointer = to
        if "press" not in self.reached:
            self._reach("move")
        elif "sent" in self.reached:
            self._reach("return" if "leave" in self.reached else "leave")

    def position(self):
        return self._pointer

    def button(self, button, down, nth=1):
        self._reach("press" if down else "sent")

    def key(self, key, down):
        self.button(key, down)

    def scroll(self, direction):
        self._reach("press")
        self._reach("sent")

    def type(self, text, stops=()):
        raise NotImplementedError("No tape holds typed text.")

    def _reach(self, name):
        if name in self.reached:
            return
        if (mark := self._marks.get(name)) is not None:
            self.clock.nap(max(0.0, mark - self.time))
            self._lag = self.clock.now() - self.time
            del self._marks[name]
        self.reached[name] = self.clock.now()

    def _play(self):
        for redraws, now in ((self._redraws, self.time), (self._ticks, self.clock.now())):
            while redraws and redraws[0][0] <= now:
                _, area, pixels = redraws.pop(0)
                self._plane[area.within(self._area)] = pixels
                self._damage.append(area)


class Testimony(System):
    """What the platform said at the time."""

    def __init__(self, player):
        self._player = player

    def layers(self, within=None):
        return [Window(**one | {"area": Rect(*one["area"])}) for one in self._state()["layers"]]

    def windows(self):
        return [window for window in self.layers() if window.id in self._state()["listed"]]

    def focused(self):
        return self._state()["focus"]

    def tooltip(self):
        return Rect(*area) if (area := self._state()["tooltip"]) else None

    def cpu_meter(self, point):
        times, _, waited, ran = zip(*self._player.facts["work"], strict=True)
        worked = [a + b for a, b in zip(waited, ran, strict=True)]
        return lambda: float(np.interp(self._player.time, times, worked))

    def _state(self):
        states = self._player.facts["windows"]
        index = bisect.bisect(states, self._player.time, key=lambda state: state[0])
        return states[max(0, index - 1)][1]


def replay(tape, conditions, observer=None):
    """The engine's result, and the seconds from the start of the input to its verdict."""
    player, facts = Player(tape, conditions.capture_secs), tape.facts
    system = Testimony(player) if conditions.witnesses else System()
    backend = Backend("tape", player, player, system, lambda: None)
    engine = Engine(lambda: backend, clock=player.clock, threads=False, observer=observer)
    # The recorder aimed without looking at a picture, so there is nothing to be stale.
    marks = facts["marks"]
    glide = (marks["sent"] - marks["press"] - 2 * GRIP_SECS) / GLIDE_STEPS
    with (
        Desktop(engine, View(max_edge=3840)) as desktop,
        patch("trueaim.loop.aiming.StaleCheck"),
        patch("trueaim.loop.report.near_misses"),
        patch("trueaim.loop.pictures.Picture.of", return_value=Picture()),
        patch("trueaim.loop.watch.judge", player.judge),
        patch("trueaim.input.driver.GLIDE_STEP_SECS", glide),
        patch.object(InputDriver, "lone_press_at", lambda *_: player.due("press")),
    ):
        desktop.perform("wait", {"seconds": 0.001, "show": "none"})
        start = min(facts["marks"].values()) - 2 * (conditions.capture_secs or 0)
        while True:
            engine.session.mirror.look(learn=True)
            if (left := start - player.clock.now()) <= 0:
                break
            player.clock.nap(min(left, SHORTEST_REST_SECS))
        with patch.object(player, "_capture_secs", None):
            frame = desktop.screenshot().frame
        result = desktop.perform(*_call(facts, frame.id))
    rested = marks["press"] - marks.get("move", math.inf) if facts["real"] else 0
    began = min(player.reached.values(), default=0.0) + max(0, rested - HOVER_ONSET_SECS)
    return result, player.clock.now() - began


def _call(facts, frame):
    common = {"frame": frame, "show": "none"}
    if facts["action"] == "key":
        return "press", common | {"keys": "1"}
    x, y = facts["point"]
    if facts["action"] == "drag":
        end_x, end_y = facts["end"]
        return "drag", common | {"start_x": x, "start_y": y, "end_x": end_x, "end_y": end_y}
    wheel = {"direction": facts["direction"], "amount": 3} if facts["direction"] else {}
    return facts["action"], common | wheel | {"x": x, "y": y}
