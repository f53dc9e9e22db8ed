"""Everything that the loop knows about one desktop while its monitors stay as they are."""

import math
from collections import deque
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace

from trueaim.aim.geometry import Point, Rect
from trueaim.aim.pixels import Sample, Screen
from trueaim.backend import Backend
from trueaim.capture.masking import MaskedCapture
from trueaim.capture.mirror import Mirror
from trueaim.clock import Clock
from trueaim.input.driver import InputDriver
from trueaim.loop.accessibility import Accessibility
from trueaim.loop.frame_store import FrameStore
from trueaim.loop.guards.confinement import Confinement
from trueaim.loop.guards.focus import Focus
from trueaim.loop.guards.policy import Policy
from trueaim.loop.own_changes import OwnChanges
from trueaim.loop.stray_cursor import StrayCursor
from trueaim.loop.watch import EffectWatch
from trueaim.system import Meter
from trueaim.system.turnstile import Turnstile
from trueaim.verdict.evidence import Evidence, Kind, Move
from trueaim.verdict.judge import LONGEST_WORK_SECS
from trueaim.verdict.readiness import LatePaint
from trueaim.verdict.rhythm import TICK_SECS

MOST_TOOLTIPS = 100


@dataclass(frozen=True)
class AwaitedEffect:
    """An action that was reported as unchanged, and may yet have an effect."""

    what: Point | str
    """Where it pressed, or which keys."""
    time: float
    evidence: Evidence
    windows: frozenset[str]
    """Those that were open at the verdict."""
    doubts: list[Rect]
    """Changes that the verdict left open, and that may have been the answer."""
    moves: tuple[Move, ...] = ()
    """Of our pointer, since then."""
    control: Rect | None = None
    """The area of the control that was pressed, if the tree gave it."""
    announced: bool = False


@dataclass(frozen=True)
class LastInput:
    """Which windows may open or take the focus because of it."""

    window: str | None
    """Those of this window's application."""
    any_window: bool
    windows: frozenset[str]
    """Those that were open before it."""
    ended: float = -math.inf
    screen: Screen | None = None
    """As it was when the input had been judged."""
    only_moved: bool = False


@dataclass
class Session:
    backend: Backend
    displays: list[Rect]
    frame_store: FrameStore
    clock: Clock
    policy: Policy
    confinement: Confinement = field(init=False)
    accessibility: Accessibility = field(init=False)
    driver: InputDriver = field(init=False)
    focus: Focus = field(init=False)
    mirror: Mirror = field(init=False)
    stray_cursor: StrayCursor = field(init=False)
    turnstile: Turnstile | None = field(init=False)
    arrival: Move | None = None
    """How the pointer got here, until the next press."""
    left_tooltip: Rect | None = None
    """What showed where the pointer came from."""
    tooltips: deque[Sample] = field(default_factory=lambda: deque(maxlen=MOST_TOOLTIPS))
    """The latest, in grey, as an earlier frame may show one."""
    hovered: Screen | None = None
    """The screen once the hover effects of `arrival` had finished."""
    rested: Screen | None = None
    """The screen when the last input or move was over, unless a tooltip was known to show."""
    shown: Screen | None = None
    """The screen at about `last_result_time`."""
    meter: Meter | None = None
    """For the application that the pointer last approached."""
    awaited: AwaitedEffect | None = None
    reported_pointer: Point | None = None
    last_result_time: float = 0.0
    own_changes: OwnChanges = field(default_factory=OwnChanges)
    listings: dict[str, tuple[float, Sample]] = field(default_factory=dict)
    """For the windows whose controls were last listed: when, and their grey pixels then."""
    last_input: LastInput | None = None
    late_paint: LatePaint = field(default_factory=LatePaint)

    def __post_init__(self) -> None:
        self.confinement = Confinement(self.policy.rules, self.backend.system, self.displays)
        if self.confinement.apps:
            self.backend = replace(
                self.backend, capture=MaskedCapture(self.backend.capture, self.confinement.hidden)
            )
        self.accessibility = Accessibility(self.backend.open_tree, self.clock)
        self.driver = InputDriver(self.backend.input, self.clock, self._before_input)
        shared = self.backend.desktop
        self.turnstile = Turnstile(shared, self.clock) if shared else None
        self.focus = Focus(self.backend.system, self.clock)
        self.stray_cursor = StrayCursor(self.backend.capture)
        self.mirror = Mirror(self.backend.capture, self.displays, self.clock)

    def display_at(self, point: Point) -> Rect:
        return min(self.displays, key=lambda area: area.distance(point))

    def watch_effect(self, point: Point | None = None, kind: Kind = "other") -> EffectWatch:
        """Call just before sending input."""
        system, mirror = self.backend.system, self.mirror
        meter = self.meter if point else None if kind == "wait" else system.cpu_meter(None)
        now = self.clock.now()
        evidence = Evidence(
            *(kind, point, now, mirror.snapshot(), mirror.live),
            pointer=point or self.driver.position(),
            control=mirror.history.everything_since(now - TICK_SECS),
            arrival=self.arrival if point else None,
            left=self.arrival.origin if self.arrival else None,
            may_move=kind != "other" and not self.driver.buttons,
            rested=self.rested,
            last_effect=self.late_paint.began,
            earlier_tooltips=list(filter(None, (self.left_tooltip, self.note_tooltip()))),
        )
        if system.hides_work and kind == "click":
            evidence.patience = LONGEST_WORK_SECS
        return EffectWatch(evidence, mirror, self.clock, self.driver, meter)

    def note_tooltip(self) -> Rect | None:
        """Call before a move or input, which may close it."""
        if tooltip := self.backend.system.tooltip():
            self.tooltips.append(self.grey(tooltip))
        return tooltip

    def grey(self, area: Rect) -> Sample:
        """From the mirror, so call it inside `in_foreground`."""
        return self.mirror.live.crop(area).grey()

    def in_foreground(self) -> AbstractContextManager[None]:
        return self.mirror.in_foreground(self.focus.host_output())

    def end_turn(self) -> None:
        if self.turnstile:
            self.turnstile.leave(holding=self.driver.holds_anything)

    def _before_input(self) -> None:
        self.policy.check()
        self.mirror.history.last_input = self.clock.now()
        if self.turnstile:
            self.turnstile.stamp()

    def close(self) -> None:
        self.driver.let_go()
        self.end_turn()
        self.accessibility.close()
        self.mirror.close()


def read_displays(backend: Backend) -> list[Rect]:
    """The main monitor first, then left to right. Mirrored monitors count once."""
    ordered = sorted(backend.capture.monitors(), key=lambda m: (not m.primary, m.area))
    return list(dict.fromkeys(monitor.area for monitor in ordered))
