"""Pointer and keys. Each platform implements `Input`."""

from abc import ABC, abstractmethod
from collections.abc import Generator
from typing import Literal

from trueaim.aim.geometry import Point

Button = Literal["left", "right", "middle", "back", "forward"]
Direction = Literal["up", "down", "left", "right"]


class Input(ABC):
    """Sends single events. Pacing, and knowing what is held down, belong to `InputDriver`."""

    double_click_secs = 0.5

    @abstractmethod
    def move(self, to: Point) -> None: ...

    @abstractmethod
    def position(self) -> Point | None:
        """Where the platform says that the pointer is, or None if it cannot be read back."""

    @abstractmethod
    def button(self, button: Button, down: bool, nth: int = 1) -> None:
        """`nth` counts the presses of a multi-click, for platforms that must be told."""

    def await_button(self, button: Button, down: bool) -> None:  # noqa: B027
        """Waits for a press or release to take effect, where something can hold it back."""

    @abstractmethod
    def scroll(self, direction: Direction) -> None:
        """Turns the wheel by one notch."""

    @abstractmethod
    def key(self, key: str, down: bool) -> None:
        """`key` is a name in `keys.NAMED`, or one lower-case character."""

    @abstractmethod
    def type(self, text: str) -> Generator[int, None, None]:
        """Types exactly, in short bursts, yielding the number of characters sent so far.

        The text has no control characters but newline and tab. Closing the generator stops the
        typing and puts back whatever was borrowed.
        """
