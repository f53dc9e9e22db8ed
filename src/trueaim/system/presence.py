"""What a person's hands are doing, from the events of real devices."""

import time
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

Thing = TypeVar("Thing", bound=Hashable)
SETTLING_SECS = 0.2
"""We hear of a press before the platform's own record of what is down has it."""


class Touches(Generic[Thing]):
    """A key or button counts as a touch for as long as it is held."""

    def __init__(
        self, is_down: Callable[[Thing], bool], now: Callable[[], float] = time.monotonic
    ) -> None:
        self._is_down, self._now = is_down, now
        self.held: dict[Thing, float] = {}
        self._touched: float | None = None
        self.on_hotkey: Callable[[], object] = lambda: None

    def last(self) -> float | None:
        for thing, since in self.held.copy().items():
            # A release behind a lock screen or in a password field is never heard.
            if self._now() - since > SETTLING_SECS and not self._is_down(thing):
                self.held.pop(thing, None)
        return self._now() if self.held else self._touched

    def touch(self, ago_secs: float = 0.0) -> None:
        self._touched = self._now() - ago_secs

    def press(self, thing: Thing) -> None:
        self.held[thing] = self._touched = self._now()

    def release(self, thing: Thing) -> None:
        # A release whose press we never heard is usually the Enter that launched us.
        if self.held.pop(thing, None) is not None:
            self.touch()
