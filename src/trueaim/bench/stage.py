"""What every kind of scene has in common."""

from typing import Literal, NamedTuple

from trueaim.aim.geometry import Point


class Press(NamedTuple):
    """A press as the application received it."""

    point: Point
    on: Literal["target", "other", "nothing"]
