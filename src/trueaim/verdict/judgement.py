"""What the judge can answer."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from trueaim.aim.geometry import Point, Rect
from trueaim.aim.pixels import Screen
from trueaim.verdict.evidence import Evidence
from trueaim.verdict.findings import Label

Verdict = Literal["changed", "unchanged", "uncertain"]


class WaitUntil(NamedTuple):
    """Ask again after a look that begins at this time, or after any change."""

    time: float


class MovePointer(NamedTuple):
    to: Point


class Sighting(NamedTuple):
    area: Rect
    first: float
    last: float
    steps: int
    label: Label
    why: str


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    before: Screen
    after: Screen
    effects: list[Rect] = field(default_factory=list)
    ignored: list[Rect] = field(default_factory=list)
    remark: str = ""
    """What the model should know besides."""
    reason: str = ""
    sightings: list[Sighting] = field(default_factory=list)
    evidence: Evidence | None = None
    time: float = 0.0
