"""The lines of a run's `trace.jsonl`.

These models are apart from the loop's messages on purpose: those may change, and a stored trace
may not. A new field or kind of line keeps the version, since readers pass over what they do not
know. Any other change needs a new one.

The log is UTF-8, one JSON object a line, and is only appended to. Points are `[x, y]` and areas
`[x, y, width, height]`, in screen pixels; empty fields are left out. The folder is named for the
run's start in UTC, and each PNG by the first 24 hex digits of its SHA-256.
"""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from trueaim.aim.frames import Grid
from trueaim.aim.geometry import Point, Rect

VERSION = 2
"""Version 1 is the same, less `evidence`, `turn`, `in_list`, `mode` and `told`."""
LOG_NAME = "trace.jsonl"
FARTHEST = 10**6
STOPPED = "The agent stopped here."
"""The note of a truth that is about the whole attempt, and not about one press."""


def _in_range(numbers: tuple[int, ...]) -> tuple[int, ...]:
    if max(map(abs, numbers)) > FARTHEST or min(numbers[2:], default=1) < 1:
        raise ValueError("is not a place on a screen")
    return numbers


Spot = Annotated[Point, AfterValidator(_in_range)]
Area = Annotated[Rect, AfterValidator(_in_range)]
Side = Annotated[int, Field(ge=1, le=FARTHEST)]
Seconds = Annotated[float, Field(ge=0, le=10**11)]
ImageName = Annotated[str, Field(pattern=r"^[0-9a-f]{24}\.png$")]


class Record(BaseModel):
    model_config = ConfigDict(from_attributes=True, allow_inf_nan=False)


class Header(Record):
    format: Literal["trueaim-trace"]
    version: int
    started: Seconds = 0
    """Unix time."""
    label: str | None = None
    mode: str | None = None
    """If the run is one attempt of a benchmark, in which mode."""


class Withheld(Record):
    """Stands for text that is recorded by its length only."""

    length: int


Number = Annotated[int, Field(ge=-(FARTHEST**2), le=FARTHEST**2)] | float
Value = bool | Number | str | Withheld


class Image(Record):
    id: str
    kind: str
    region: Area
    width: Side
    height: Side
    caption: str = ""
    file: ImageName | None = None


class Aim(Record):
    """The point as given, the screen pixel that it means, and where the pointer really went."""

    frame: str
    x: float
    y: float
    screen: Spot
    measured: Spot | None = None


class Change(Record):
    """Shares run from 0 to 1. What is `ignored` is motion."""

    near_share: float
    display_share: float
    areas: list[Area]
    ignored: list[Area]


class Nearby(Record):
    """A control near a click that changed nothing."""

    label: str
    area: Area


class Sighting(Record):
    """One place that changed."""

    area: Area
    first: float
    last: float
    steps: int
    label: Literal["effect", "ambient", "hover", "unknown"]
    why: str


class Move(Record):
    time: float
    to: Spot


class Evidence(Record):
    """What a verdict rests on. Times are in seconds from the start of the input."""

    reason: str
    sent: float
    ended: float
    changes: list[Sighting] = Field(default_factory=list)
    moves: list[Move] = Field(default_factory=list)
    """Of our own pointer."""
    busy: list[tuple[float, float]] = Field(default_factory=list)
    """When the application was at work."""
    events: list[str] = Field(default_factory=list)
    """What the platform told."""


class StepRecord(Record):
    type: Literal["step"] = "step"
    step: int
    """From 1."""
    seconds: Seconds
    """From the start of the run to the end of this action."""
    turn: int | None = None
    """Steps that are known to come from one reply of the model share a number."""
    in_list: bool | None = None
    """It is part of the next `steps` action, whose result is all that the model got."""
    action: str
    arguments: dict[str, Value] = Field(default_factory=dict)
    """Those at their defaults are left out."""
    grid: Grid = "pixels"
    anchored: bool = False
    """The caller's coordinates stay with the last screenshot."""
    text: str = ""
    verdict: str | None = None
    refusal: str | None = None
    frames: list[Image] = Field(default_factory=list)
    aim: Aim | None = None
    pointer: Spot | None = None
    change: Change | None = None
    evidence: Evidence | None = None
    nearby: list[Nearby] = Field(default_factory=list)
    scrolled: Spot | None = None
    late_effect: list[Area] = Field(default_factory=list)
    """What changed after the previous action's verdict."""
    facts: dict[str, Value] = Field(default_factory=dict)
    milliseconds: dict[str, float] = Field(default_factory=dict)

    @property
    def presses(self) -> bool:
        """Whether the action is one that presses a mouse button, even if it was refused."""
        return self.action in ("click", "drag", "button") and self.arguments.get("state") != "up"


class Pair(Record):
    """A region before and after a step, without marks. Of a stale refusal: then and now.

    Its line may come after those of later steps.
    """

    type: Literal["pair"] = "pair"
    step: int
    scope: Literal["detail", "display"]
    region: Area
    before: ImageName
    after: ImageName


class Truth(Record):
    """What the application itself says of a step. The last one for a step counts."""

    type: Literal["truth"] = "truth"
    step: int
    hit: bool
    target: Area | None = None
    note: str = ""


class Told(Record):
    """What a harness told the model of a step, in place of its result."""

    type: Literal["told"] = "told"
    step: int
    text: str


class Full(Record):
    """The run reached its size limit. From here on it has no more of `what`."""

    type: Literal["full"] = "full"
    what: Literal["images", "steps"]
