"""Toolbars and status lines are often repainted after an action's result has gone out."""

import math
from collections import deque
from collections.abc import Iterable

USUAL_SECS = 0.25
LONGEST_SECS = 0.6
MARGIN_SECS = 0.03


class LatePaint:
    def __init__(self) -> None:
        self.began = -math.inf
        """When the last call ended, if it changed the screen."""
        self._lags: deque[float] = deque(maxlen=6)

    def learn(self, unexplained: Iterable[float]) -> None:
        """Takes the times of unexplained changes, before a new call has caused any."""
        if self.began > -math.inf:
            lags = (time - self.began for time in unexplained)
            self._lags.append(max((lag for lag in lags if 0 < lag < LONGEST_SECS), default=0.0))

    def expected_end(self) -> float:
        """When the last effect will be fully drawn, going by the few before it."""
        lag = max(self._lags, default=0.0)
        return self.began + lag + MARGIN_SECS if lag else -math.inf

    def may_last(self, now: float) -> bool:
        return now - self.began < USUAL_SECS
