"""The two ways that text reaches a Wayland application: as keys, or from an input method."""

import time
from collections.abc import Callable, Generator, Set

from trueaim.errors import Reason, Refused
from trueaim.input import Stops, bursts, round_keys, would_be_indented
from trueaim.platforms.shared.composer import LONGEST_COMMIT, Composer

CHARACTER_SECS = 0.002
"""A compositor disconnects an application that falls too far behind with its events."""
BURST = 32
"""Fewer characters than a keyboard has keys."""
_CUT_SHORT = "The field took only the start of the text. Look at it."

Tap = Callable[[str], None]


def by_keys(text: str, stops: Stops, tap: Tap, sent: int = 0) -> Generator[int, None, None]:
    for start, end in bursts(text, BURST, stops):
        if end > sent:
            tap(text[max(start, sent) : end])
            yield end
            if end < len(text):
                time.sleep((end - start) * CHARACTER_SECS)


def by_composer(
    text: str, stops: Stops, composer: Composer, tap: Tap, keyless: Set[str]
) -> Generator[int, None, None]:
    """Whole lines are committed, because applications do not keep keys and commits in order."""
    for sent, end in bursts(text, LONGEST_COMMIT, round_keys(text)):
        if not composer.await_field():
            if lacking := [n for n in range(sent, len(text)) if text[n] in keyless]:
                # Not quoted, since the text may be a password.
                raise Refused(
                    Reason.UNTYPABLE,
                    f"Character {lacking[0] + 1} cannot be typed as a key here, and no text field "
                    f"is taking text from our input method. {composer.remedy}",
                )
            yield from by_keys(text, stops, tap, sent)
            return
        (tap if text[sent] in "\n\t" else composer.commit)(text[sent:end])
        yield end
    # The application would drop the last of it if the input method left at once.
    composer.await_field()


def all_at_once(text: str, composer: Composer) -> None:
    """With its newlines, so that it arrives as a paste does and no editor indents it."""
    for start in range(0, len(text), LONGEST_COMMIT):
        if not composer.await_field():
            raise Refused(Reason.UNTYPABLE, _CUT_SHORT) if start else would_be_indented()
        composer.commit(text[start : start + LONGEST_COMMIT])
    composer.await_field()
