"""Whether an application is still working on what we sent it."""

from trueaim.clock import Clock
from trueaim.system import Meter


class Workload:
    def __init__(self, meter: Meter | None, clock: Clock) -> None:
        self._meter, self._clock = meter, clock
        self.restart()

    def restart(self) -> None:
        self._then, self._worked = self._clock.now(), self._meter() if self._meter else 0.0

    def above(self, share: float) -> bool:
        """Whether it worked for this share of the time since the last reading."""
        then, before = self._then, self._worked
        self.restart()
        return self._worked - before > share * (self._then - then) > 0.001
