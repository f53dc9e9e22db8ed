"""Pointer and keys. Each platform implements `Input`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Container, Generator, Iterator
from typing import Literal

from trueaim.aim.geometry import Point
from trueaim.errors import Reason, Refused

Button = Literal["left", "right", "middle", "back", "forward"]
Direction = Literal["up", "down", "left", "right"]
Corrector = Literal["document", "sheet"]
Stops = Container[int]
"""Places in a text, each counted by the characters before it."""
Shown = Callable[[], bool]
"""Waits for the screen to show the keys sent since it was last called. False if it does not."""
ASKING_SECS = 0.15
"""A browser may ask for the clipboard several times in one paste."""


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
    def type(self, text: str, stops: Stops = ()) -> Generator[int, None, None]:
        """Types exactly, in short bursts, yielding the number of characters sent so far.

        The text has no control characters but newline and tab. A burst also ends at each of
        `stops`. Closing the generator stops the typing and puts back whatever was borrowed.
        """

    def autocorrects(self) -> Corrector | None:
        """What has the focus, if it changes the quotes, capitals and words that it is typed."""
        return None

    def keyless(self, text: str) -> list[tuple[int, int]]:
        """The start and end of each part that can only be pasted."""
        return []

    def paste(self, text: str, shown: Shown) -> bool:
        """Pastes, and leaves the clipboard as it was. False, with nothing sent, if that cannot
        be done here and keys are to be tried."""
        return False


def would_be_indented() -> Refused:
    """For a `paste` that cannot be done, where keys may reach an editor."""
    return Refused(
        Reason.UNTYPABLE,
        "An editor would indent these lines again, so none was sent. Set the clipboard and paste, "
        "or type one line at a time.",
    )


def bursts(text: str, most: int, stops: Stops) -> Iterator[tuple[int, int]]:
    """The start and end of each. Enter ends one, because it may bring up another window."""
    start = 0
    for end, character in enumerate(text, 1):
        if end - start == most or character == "\n" or end in stops or end == len(text):
            yield start, end
            start = end


def round_keys(text: str) -> set[int]:
    """The stops on both sides of each Enter and Tab."""
    return {at + side for at, one in enumerate(text) if one in "\n\t" for side in (0, 1)}
