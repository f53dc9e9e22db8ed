"""Which reply of the model a vendor's call belongs to. These calls name no frame to show it."""

import inspect
import math
from types import FrameType

from trueaim.clock import Clock
from trueaim.protocol.messages import READING_SECS, new_turn


class Turns:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self.current = new_turn()
        self._reply: object = None
        self._looked, self._ended = False, -math.inf

    def is_new(self, reply: object) -> bool:
        """`reply` is any value that identifies the model's reply."""
        return self._next(reply != self._reply, reply)

    def seems_new(self, *, by_pointer: bool) -> bool:
        """For a caller that cannot tell where a reply ends.

        A pause may be a prompt for approval, and a screenshot may lie in the middle of a reply.
        Either will do for the pointer, whose target is checked. Keys need both.
        """
        signs = self._looked, self._clock.now() - self._ended >= READING_SECS
        return self._next(any(signs) if by_pointer else all(signs), None)

    def note(self, *, looked: bool, surprised: bool) -> None:
        """A call has ended."""
        self._looked = looked or (self._looked and not surprised)
        self._ended = self._clock.now()

    def _next(self, begins: bool, reply: object) -> bool:
        if begins:
            self.current, self._reply, self._looked = new_turn(), reply, False
        return begins


def runner_reply() -> object:
    """The reply that Anthropic's tool runner is answering, or None if no runner called us.

    The runner hands a tool one call at a time, and has no hook at the end of a reply. So its count
    of replies is read from the call stack.
    """
    frame: FrameType | None = inspect.currentframe()
    while frame := frame and frame.f_back:
        if frame.f_globals.get("__name__", "").startswith("anthropic."):
            runner = frame.f_locals.get("self")
            if (count := getattr(runner, "_iteration_count", None)) is not None:
                return runner, count
    return None
