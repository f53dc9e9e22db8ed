"""What an agent is given."""

from collections.abc import Callable
from dataclasses import dataclass

from trueaim.loop.desktop import Desktop


@dataclass(frozen=True)
class Task:
    instruction: str
    actions: tuple[str, ...]
    """The methods of the desktop that this mode allows."""
    max_steps: int
    seed: int
    """For an agent that needs random numbers. It is the same in every mode of a case."""


Agent = Callable[[Task, Desktop], object]
