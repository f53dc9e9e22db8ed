"""What is known, besides the pixels, of the time between a frame and a press."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from trueaim.aim.geometry import Point, Rect
from trueaim.aim.pixels import Sample

Cause = Literal["hover", "press", "typing", "drag", "scroll", "wait", "arrival"]
"""A wait explains nothing. An arrival is of a window that we opened, or words that we awaited."""
Movement = Literal["animation", "beat"]


@dataclass(frozen=True)
class OwnChange:
    """One area, in grey, before and after something that we did."""

    cause: Cause
    time: float
    before: Sample
    after: Sample
    shift: Point | None = None
    """How far a scroll moved the content."""


@dataclass(frozen=True)
class Witnesses:
    """What is known of the time since the frame."""

    own: Sequence[OwnChange] = ()
    movement: Callable[[Rect], Movement | None] = field(default=lambda _: None)
    """How an area keeps changing by itself, if it does."""
    spreads: Callable[[Rect], bool] = field(default=lambda _: False)
    """Whether one place after another in an area keeps changing."""
    hidden: Sequence[Rect] = ()
    """Where the target's window does not show."""
    pointer: Point | None = None
    """Where it was in the frame."""
    pressed: Sequence[Point] = ()
    """Where we have clicked."""
    editable: bool = False
    """The target is a text field, so its text is not its label."""
    same_focus: bool = True
    """A window that loses the focus fades, as it would under a dialog's backdrop."""
