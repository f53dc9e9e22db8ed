"""Time for the loop. Tests put a clock of their own in its place."""

import time
from collections.abc import Callable

SLICE_SECS = 0.02


class Clock:
    def __init__(self) -> None:
        self.check: Callable[[], None] = lambda: None
        """Raises if the action under way must stop. Every wait calls it often."""

    def now(self) -> float:
        return time.monotonic()

    def nap(self, seconds: float) -> None:
        time.sleep(seconds)

    def sleep(self, seconds: float) -> None:
        end = self.now() + seconds
        self.check()
        while (left := end - self.now()) > 0:
            self.nap(min(left, SLICE_SECS))
            self.check()

    def wait_for(
        self, done: Callable[[], bool], seconds: float, pause: Callable[[float], None] | None = None
    ) -> bool:
        """Whether `done` came true in time. `pause` stands in for sleeping."""
        deadline = self.now() + seconds
        while not done():
            if self.now() >= deadline:
                return False
            (pause or self.sleep)(SLICE_SECS / 2)
        return True


class Effort:
    """Reads a meter of the seconds that an application has worked."""

    def __init__(self, meter: Callable[[], float], clock: Clock) -> None:
        self._meter, self._clock = meter, clock
        self.restart()

    def restart(self) -> None:
        self._then, self._worked = self._clock.now(), self._meter()

    def above(self, share: float) -> bool:
        """Whether it worked for this share of the time since the last reading."""
        then, before = self._then, self._worked
        self.restart()
        return self._worked - before > share * (self._then - then) > 0.001
