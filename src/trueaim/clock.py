"""Time and waiting. Tests put a clock of their own in its place."""

import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")
Pause = Callable[[float], None]
SLICE_SECS = 0.02


class Clock:
    def __init__(self) -> None:
        self.check: Callable[[], None] = lambda: None
        """Raises if the action under way must stop. Every wait calls it often."""

    def now(self) -> float:
        return time.monotonic()

    def past_the_minute(self, moment: float) -> float:
        """How many seconds a moment was into its minute of the day."""
        return (time.time() - self.now() + moment) % 60

    def nap(self, seconds: float) -> None:
        """Sleeps without `check`."""
        time.sleep(seconds)

    def sleep(self, seconds: float) -> None:
        end = self.now() + seconds
        self.check()
        while (left := end - self.now()) > 0:
            self.nap(min(left, SLICE_SECS))
            self.check()

    def wait_for(
        self,
        probe: Callable[[], T],
        seconds: float,
        pause: Pause | None = None,
        every: float = 0.01,
    ) -> T:
        """The first true value of `probe`, or its last once time is up. `pause` replaces sleep."""
        deadline = self.now() + seconds
        while not (value := probe()) and self.now() < deadline:
            (pause or self.sleep)(every)
        return value
