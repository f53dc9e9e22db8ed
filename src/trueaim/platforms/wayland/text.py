"""The two ways that text reaches a Wayland application: as keys, or from an input method."""

import re
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Set

from trueaim.errors import Reason, Refused

CHARACTER_SECS = 0.002
"""A compositor disconnects an application that falls too far behind with its events."""
FIELD_SECS = 1.0
"""How long an application may take to tell the input method about its text field."""
QUIET_SECS = 0.025

_BURST = re.compile(r"[^\n]{0,31}\n|[^\n]{1,32}")
"""Fewer characters than a keyboard has keys. Enter ends one, as it may bring up another window."""
_RUN = re.compile(r"[\n\t]|[^\n\t]{1,900}")
"""An input method takes up to 4,000 bytes at once."""

Tap = Callable[[str], None]


class Composer(ABC):
    """Stands in as the input method, which hands finished text to the focused text field."""

    remedy: str
    _heard = _awaited = 0
    """How many times the application has spoken: by now, and by the end of the last wait."""

    def await_field(self) -> bool:
        """Waits for the application to react and fall quiet. True if a field takes our text."""
        deadline = time.monotonic() + FIELD_SECS
        while self._claim():
            before = self._heard
            ready = self._listen(QUIET_SECS)
            if (ready and self._awaited < before == self._heard) or time.monotonic() > deadline:
                self._awaited = self._heard
                return ready
        return False

    @abstractmethod
    def commit(self, text: str) -> None: ...

    @abstractmethod
    def _claim(self) -> bool:
        """Becomes the input method, or stays so. False if that cannot be."""

    @abstractmethod
    def _listen(self, seconds: float) -> bool:
        """Counts what is heard for that long. True if a field then takes our text."""


def by_keys(text: str, tap: Tap) -> Generator[int, None, None]:
    for burst in _BURST.finditer(text):
        tap(burst[0])
        yield burst.end()
        if burst.end() < len(text):
            time.sleep(len(burst[0]) * CHARACTER_SECS)


def by_composer(
    text: str, composer: Composer, tap: Tap, keyless: Set[str]
) -> Generator[int, None, None]:
    """Whole lines are committed, because applications do not keep keys and commits in order."""
    for run in _RUN.finditer(text):
        sent = run.start()
        if not composer.await_field():
            if lacking := [n for n in range(sent, len(text)) if text[n] in keyless]:
                # Not quoted, since the text may be a password.
                raise Refused(
                    Reason.UNTYPABLE,
                    f"Character {lacking[0] + 1} cannot be typed as a key here, and no text field "
                    f"is taking text from our input method. {composer.remedy}",
                )
            yield from (sent + more for more in by_keys(text[sent:], tap))
            return
        (tap if run[0] in "\n\t" else composer.commit)(run[0])
        yield run.end()
    # The application would drop the last of it if the input method left at once.
    composer.await_field()
