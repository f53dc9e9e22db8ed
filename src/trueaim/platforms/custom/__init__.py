"""A user's own object, which takes screenshots and sends input."""

from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from PIL.Image import Image

METHODS = ("screenshot", "move", "button", "scroll", "key", "type")


class Computer(Protocol):
    """Each method returns once its work is done, and should have a timeout.

    Raise `NotImplementedError` for what cannot be done exactly. Any other exception is
    `unavailable`, and retires the earlier frames. These are used if they exist:

    - `paste(text)` puts in lines of code at once, so that no editor indents them. Without it they
      are refused.
    - `shows_cursor` is true if screenshots have the cursor in them.
    - `any_thread` is true if another thread may call, one call at a time. Motion is then learned
      between actions, and a halt releases keys at once.
    """

    def screenshot(self) -> "bytes | Image | NDArray[Any]":
        """The whole screen, losslessly: a PNG, a Pillow image or an RGB array."""

    def move(self, x: int, y: int) -> None:
        """To a pixel of the screenshot."""

    def button(self, button: str, down: bool, count: int) -> None:
        """left, right, middle, back or forward. `count` is 2 in a double-click's second press."""

    def scroll(self, direction: str) -> None:
        """One notch up, down, left or right."""

    def key(self, key: str, down: bool) -> None:
        """One lower-case character, or a name such as ctrl, enter, left or f5."""

    def type(self, text: str) -> None:
        """Up to 32 characters: exactly, or not at all. Enter and Tab come through `key`."""
