"""Text from an input method, which needs no keys."""

import time
from abc import ABC, abstractmethod

FIELD_SECS = 1.0
"""How long an application may take to tell the input method about its text field."""
QUIET_SECS = 0.025
LONGEST_COMMIT = 900
"""An input method takes up to 4,000 bytes at once."""


class Composer(ABC):
    """Stands in as the input method, which hands finished text to the focused text field."""

    remedy: str
    _heard = _awaited = 0
    """How many times the application has spoken: by now, and by the end of the last wait."""

    def await_field(self) -> bool:
        """Waits for the application to react and fall quiet. True if a field takes our text."""
        deadline = time.monotonic() + FIELD_SECS
        while self.claim():
            before = self._heard
            ready = self.listen(QUIET_SECS)
            if (ready and self._awaited < before == self._heard) or time.monotonic() > deadline:
                self._awaited = self._heard
                return ready
        return False

    @abstractmethod
    def commit(self, text: str) -> None: ...

    @abstractmethod
    def claim(self) -> bool:
        """Becomes the input method, or stays so. False if that cannot be."""

    @abstractmethod
    def listen(self, seconds: float) -> bool:
        """Counts what is heard for that long. True if a field then takes our text."""
