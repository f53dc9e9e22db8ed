"""Everything that the loop knows about one desktop while its monitors stay as they are."""

import math
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from trueaim.aim.geometry import Point, Rect
from trueaim.aim.pixels import Screen
from trueaim.loop.aftermath import Aftermath
from trueaim.loop.album import Album
from trueaim.loop.backend import Backend
from trueaim.loop.clock import Clock
from trueaim.loop.focus import Focus
from trueaim.loop.hands import Hands
from trueaim.loop.hover import Arrival
from trueaim.loop.inspector import Inspector
from trueaim.loop.policy import Policy
from trueaim.loop.scope import MaskedCapture, Scope
from trueaim.loop.trial import Trial
from trueaim.loop.watch import Watch


class Pressed(NamedTuple):
    point: Point
    frames: range
    """The serials from the frame that it was aimed in to the last that its result carried."""


@dataclass(frozen=True)
class Unanswered:
    """An action that was reported as unchanged, and may yet have an effect."""

    what: Point | str
    """Where it pressed, or which keys."""
    time: float
    screen: Screen


@dataclass
class Session:
    backend: Backend
    displays: list[Rect]
    album: Album
    clock: Clock
    policy: Policy
    scope: Scope = field(init=False)
    inspector: Inspector = field(init=False)
    hands: Hands = field(init=False)
    focus: Focus = field(init=False)
    watch: Watch = field(init=False)
    arrival: Arrival | None = None
    """How the pointer got here, until the next press."""
    hovered: Screen | None = None
    """The screen once the hover effects of `arrival` had finished."""
    bare: Screen | None = None
    """The screen when it last showed no tooltip."""
    last_press: Pressed | None = None
    unanswered: Unanswered | None = None
    reported_pointer: Point | None = None
    stale_at: float = -math.inf
    """When a press was refused as stale, if only keys have been asked for since."""
    last_result_time: float = 0.0
    aftermath: Aftermath = field(default_factory=Aftermath)

    def __post_init__(self) -> None:
        self.scope = Scope(self.policy.rules, self.backend.system, self.displays)
        if self.scope.apps:
            self.backend = replace(
                self.backend, capture=MaskedCapture(self.backend.capture, self.scope)
            )
        self.inspector = Inspector(self.backend.open_tree, self.clock)
        self.hands = Hands(self.backend.input, self.clock, self.policy.check)
        self.focus = Focus(self.backend.system, self.clock)
        self.watch = Watch(self.backend.capture, self.displays, self.clock)

    def display_at(self, point: Point) -> Rect:
        return min(self.displays, key=lambda area: area.distance(point))

    def trial(self, point: Point | None = None) -> Trial:
        """Call just before sending input."""
        trailing = self.aftermath.may_last(self.clock.now())
        effort = self.backend.system.effort(point)
        return Trial(self.watch, self.clock, point, effort, trailing, self.under_tooltip())

    def under_tooltip(self) -> Screen | None:
        """What a tooltip now hides. If there is none, the screen is remembered for the next."""
        if not (tooltip := self.backend.system.tooltip()):
            self.bare = self.watch.snapshot()
        elif self.bare and (hidden := self.bare.crop(tooltip)).area.area:
            return Screen({hidden.area: hidden.pixels})
        return None

    def attending(self) -> AbstractContextManager[None]:
        return self.watch.attending(self.focus.blind_spots())

    def close(self) -> None:
        self.hands.let_go()
        self.inspector.close()
        self.watch.close()


def read_displays(backend: Backend) -> list[Rect]:
    """The main monitor first, then left to right. Mirrored monitors count once."""
    ordered = sorted(backend.capture.monitors(), key=lambda m: (not m.primary, m.area))
    return list(dict.fromkeys(monitor.area for monitor in ordered))
