"""All that is known about one action. It is only ever added to."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from trueaim.aim.change import TILE
from trueaim.aim.geometry import Point, Rect
from trueaim.aim.pixels import Screen
from trueaim.verdict.rhythm import ONE_BURST_SECS, PROMPT_SECS, TOUCH, Change

Kind = Literal["click", "drag", "scroll", "enter", "wait", "other"]
WAIT_SECS = 0.5
BUSY_SHARE = 0.5
MOST_PLACES = 32
MOST_EXPECTED = 3000


class Move(NamedTuple):
    """One jump of our pointer."""

    origin: Point
    point: Point
    time: float
    before: Screen


class Work(NamedTuple):
    time: float
    seconds: float
    """That the application had spent on the processor, or waiting for it."""


def is_busy(work: list[Work], start: float, end: float) -> bool:
    if not work or end <= start:
        return False
    then, now = np.interp([start, end], [one.time for one in work], [one.seconds for one in work])
    return bool(now - then > BUSY_SHARE * (end - start))


@dataclass(eq=False)
class Place:
    """Unexpected changes that touch each other."""

    box: Rect
    changes: list[Change]
    before: Screen

    @property
    def first(self) -> float:
        return self.changes[0].time

    @property
    def last(self) -> float:
        return self.changes[-1].time

    @property
    def steps(self) -> int:
        return len({change.time for change in self.changes})

    def may_take(self, change: Change) -> bool:
        """What comes later, and reaches well beyond, is something else: a tooltip, say."""
        soon = change.time - self.first <= 2 * ONE_BURST_SECS
        return soon or self.box.grow(TILE).covers(change.box)


@dataclass
class Evidence:
    kind: Kind
    point: Point | None
    began: float
    before: Screen
    """As the input began."""
    screen: Screen
    """At the latest look."""
    sent: float = math.inf
    patience: float = WAIT_SECS
    """How long after that an effect may take to begin."""
    pointer: Point | None = None
    control: list[Change] = field(default_factory=list)
    """What changed in the moments before the input."""
    arrival: Move | None = None
    left: Point | None = None
    """Where the pointer was before this action. A drag's arrival is from its own start."""
    may_move: bool = False
    """Whether the pointer may be taken away. With a button held, that would be a drag."""
    rested: Screen | None = None
    """From the end of the action before, so without any tooltip that has come since."""
    last_effect: float = -math.inf
    """When the action before was found to have changed the screen."""
    moves: list[Move] = field(default_factory=list)
    """Those after the input."""
    test: list[Move] = field(default_factory=list)
    """Those that the judge asked for: away, and back."""
    places: list[Place] = field(default_factory=list)
    expected: deque[Change] = field(default_factory=lambda: deque(maxlen=MOST_EXPECTED))
    work: list[Work] = field(default_factory=list)
    tooltips: list[Rect] = field(default_factory=list)
    """Where the platform has said that one shows, since the input."""
    earlier_tooltips: list[Rect] = field(default_factory=list)
    """And before it."""
    events: list[str] = field(default_factory=list)
    """What the platform says that the input did to windows and controls."""
    _chapter: tuple[int, Screen] | None = None

    def add(self, changes: list[Change], screen: Screen) -> None:
        self.screen = screen
        for change in changes:
            if change.expected and not self._is_first_tick_of_target(change):
                self.expected.append(change)
            else:
                self._place(change)

    def add_move(self, move: Move, *, test: bool = False) -> None:
        """What changes from now on is a new place, and is compared with the screen at the move."""
        self.moves.append(move)
        self.test += [move] * test
        self._chapter = len(self.places), move.before

    def sequel(self, changes: list[Change], moves: Sequence[Move], screen: Screen) -> "Evidence":
        """The same input, with only what has happened since its verdict."""
        later = Evidence(self.kind, self.point, self.began, self.screen, screen, self.sent)
        later.pointer, later.rested = self.pointer, self.before
        later.arrival, later.may_move, later.moves = self.arrival, True, self.moves[-1:]
        for move in moves:
            later.add([change for change in changes if change.time <= move.time], screen)
            changes = [change for change in changes if change.time > move.time]
            later.add_move(move)
        later.add(changes, screen)
        return later

    def _is_first_tick_of_target(self, change: Change) -> bool:
        """What appeared a second before it was pressed is more likely a button than a clock."""
        if not (change.expected == "beat" and self.point and change.box.holds(self.point)):
            return False
        earlier = *self.control, *self.expected
        return not any(one.expected and one.box.overlaps(change.box) for one in earlier)

    def _place(self, change: Change) -> None:
        start, before = self._chapter or (0, self.before)
        reach, current = change.box.grow(TOUCH), self.places[start:]
        touched = (place for place in current[::-1] if place.box.overlaps(reach))
        place = next((place for place in touched if place.may_take(change)), None)
        if place is None and len(current) >= MOST_PLACES:
            place = min(current, key=lambda place: place.box.distance(change.box.centre))
        if place is None:
            self.places.append(place := Place(change.box, [change], before))
        else:
            place.box = Rect.hull([place.box, change.box])
            place.changes.append(change)
        self._absorb(place, current)

    def _absorb(self, place: Place, others: list[Place]) -> None:
        """One thing may show in pieces at first, where it matches what it covers."""
        for other in others:
            together = abs(other.first - place.first) <= PROMPT_SECS
            if other is not place and together and place.box.covers(other.box):
                place.changes = sorted(place.changes + other.changes, key=lambda one: one.time)
                self.places.remove(other)
