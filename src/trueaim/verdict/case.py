"""One place that changed, with the questions that the rules ask of it."""

import math
from dataclasses import dataclass
from functools import cached_property

from trueaim.aim.change import changed_pixels
from trueaim.aim.geometry import Point, Rect
from trueaim.aim.pixels import Screen
from trueaim.verdict.appearance import EDGE, LARGEST_HOVER, RIM, TOOLTIP, Appearance
from trueaim.verdict.evidence import Evidence, Move, Place
from trueaim.verdict.findings import EFFECT
from trueaim.verdict.rhythm import ONE_BURST_SECS, PROMPT_SECS, STALL_SECS, TOUCH, Change

HOVER_SECS = 1.5
"""Every hover effect has begun by this long after the pointer came."""
TOOLTIP_SECS = 0.4
"""Toolkits wait at least this long before they show a tooltip."""
TINT = 64
"""The most levels by which hover usually shifts a colour. A selection shifts it more."""
UNDERLINE_REACH = 20
TRAILING_SECS = 0.25


@dataclass
class Case:
    evidence: Evidence
    place: Place
    now: float

    def __post_init__(self) -> None:
        self.finding = EFFECT
        """Until a rule finds otherwise."""

    @cached_property
    def box(self) -> Rect:
        return self.looks.box

    @cached_property
    def covers(self) -> list[Rect]:
        """Tooltips and later things that lie partly over the place."""
        evidence, box = self.evidence, self.place.box
        tooltips = [area.grow(RIM) for area in evidence.tooltips + evidence.earlier_tooltips]
        later = [p.box for p in evidence.places if self.place.first < p.first <= self._until]
        return [c for c in tooltips + later if c.overlaps(box) and not c.grow(RIM).covers(box)]

    @property
    def _until(self) -> float:
        later = (move.time for move in self.evidence.moves if move.time >= self.place.first)
        return next(later, math.inf)

    @cached_property
    def after(self) -> Screen:
        """As the place was left, before our pointer next moved."""
        later = (move.before for move in self.evidence.moves if move.time >= self.place.first)
        return next(later, self.evidence.screen)

    @cached_property
    def looks(self) -> Appearance:
        return Appearance(self.place.before, self.after, self.place.box).without(self.covers)

    @cached_property
    def steps(self) -> list[Change]:
        """Its changes, but for those that a cover's coming or going had a part in."""
        return [c for c in self.place.changes if not any(map(c.box.overlaps, self.covers))]

    @cached_property
    def fades(self) -> bool:
        """Whether it came by small steps, as nearly all hover styles and overlay bars do."""
        steps = self.steps or self.place.changes[:1]
        return all(change.strength <= TINT for change in steps) and steps[0].strength <= 2 * EDGE

    @property
    def restyled(self) -> bool:
        return self.looks.recoloured or self.tinted

    @cached_property
    def move(self) -> Move | None:
        """The move of our pointer that it may be answering."""
        moves = filter(None, (*self.evidence.moves[::-1], self.evidence.arrival))
        move = next((move for move in moves if move.time < self.place.first), None)
        return move if move and self.place.first - move.time < HOVER_SECS else None

    @property
    def delay(self) -> float:
        """After the input, at the least."""
        return self.place.first - self.place.changes[0].slack - self.evidence.sent

    @property
    def prompt(self) -> bool:
        return self.delay <= PROMPT_SECS and self.evidence.kind != "wait"

    @property
    def at_once(self) -> bool:
        """Slow looks cannot tell. In a drag, the pointer's hover effects come during the input."""
        sure = self.prompt and self.place.changes[0].slack <= PROMPT_SECS
        return sure and (self.evidence.kind != "drag" or self.delay > -PROMPT_SECS)

    @property
    def late(self) -> bool:
        """Whether it came on a tooltip's timer, and not with the input."""
        waited = self.place.first - self.evidence.sent
        timed = self.move is not None and self.place.first - self.move.time >= TOOLTIP_SECS
        return timed and (waited >= TRAILING_SECS or self.evidence.kind == "drag")

    @property
    def at_pointer(self) -> bool:
        return self.under(self.evidence.point)

    @cached_property
    def began_before(self) -> bool:
        """Whether all of it was already changing in the moments before the input."""
        evidence = self.evidence
        since = min(evidence.arrival.time if evidence.arrival else math.inf, evidence.began)
        since -= ONE_BURST_SECS * (evidence.kind == "drag")
        since = max(since, self.place.first - self.place.changes[0].slack - STALL_SECS)
        early = [
            change.box
            for change in self.evidence.control
            if change.time > since and not change.expected and change.box.overlaps(self.box)
        ]
        return bool(early) and Rect.hull(early).grow(2 * RIM).covers(self.box)

    @cached_property
    def tinted(self) -> bool:
        """Whether it shows what it did, in a gently different style. That may add an outline."""
        looks = self.looks
        if looks.strength <= TINT:
            return looks.box.area <= LARGEST_HOVER or looks.keeps_ink
        if looks.columns_over(TINT) <= TOUCH and self.place.steps > 2:
            return True  # A caret has blinked meanwhile.
        return (self.fades or looks.broad_strength <= TINT) and looks.keeps_ink

    def under(self, point: Point | None) -> bool:
        line = self.box.height <= RIM
        return point is not None and self.box.grow(2, UNDERLINE_REACH if line else 2).holds(point)

    def beside(self, point: Point) -> bool:
        return self.box.distance(point) <= TOOLTIP[1]

    def looks_as(self, screen: Screen | None, now: Screen) -> bool:
        return screen is not None and not changed_pixels(screen, now, self.box)
