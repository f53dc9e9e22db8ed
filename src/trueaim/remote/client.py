"""The caller's end of the wire: an entrance whose loop is in another process."""

import atexit
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from pydantic import ValidationError

from trueaim.errors import Refused, Unavailable
from trueaim.loop.actions import Action, parse
from trueaim.loop.messages import Request, Result
from trueaim.remote.wire import CANCEL, Channel

if TYPE_CHECKING:
    from trueaim.loop.engine import Observer

Stopped = Callable[[], bool]
Dial = Callable[[Stopped], Channel]
"""Opens a channel to a loop that is ready, or raises a refusal. Gives up once stopped."""

POLL_SECS = 0.02
CANCEL_SECS = 5.0
LOOK_AGAIN = "Held keys are released, and earlier frames are gone. Take a screenshot."
_BROKEN = (EOFError, OSError, ValidationError)


class Client:
    """Dials on first use, and again after the link has dropped."""

    def __init__(
        self, dial: Dial, observer: "Observer | None" = None, caller: int | None = None
    ) -> None:
        self._dial, self._observer, self._caller = dial, observer, caller
        self._channel: Channel | None = None
        self._turn = threading.Lock()
        self._closed = False
        atexit.register(self.close)

    def perform(self, request: Request, cancel: threading.Event | None = None) -> Result:
        def stopped() -> bool:
            return self._closed or bool(cancel and cancel.is_set())

        with self._turn:
            action = None
            try:
                # Checked before JSON has it: NaN would cross as null, which means "in place".
                action = parse(request.action, request.arguments)
                arguments = action.model_dump(mode="json", exclude_unset=True)
                ours = {"arguments": arguments, "caller": self._caller}
                checked = request.model_copy(update=ours)
                result = self._exchange(self._connect(action, stopped), checked, stopped)
            except Refused as refusal:
                name = request.action[:40]
                result = Result(action=name, refusal=refusal.reason, text=refusal.message)
            if self._observer:
                from trueaim.loop.engine import Step

                self._observer.record(Step(request, action, result, None))
            return result

    def close(self) -> None:
        self._closed = True
        with self._turn:
            self._hang_up()
            observer, self._observer = self._observer, None
            if observer:
                observer.close()
        atexit.unregister(self.close)

    def _connect(self, action: Action, stopped: Stopped) -> Channel:
        # A loop never speaks unasked, so anything to read now is the end of the link.
        if self._channel and self._channel.poll(0):
            self._hang_up()
            if action.effect != "nothing":
                raise Unavailable(f"The link had dropped, so nothing was sent. {LOOK_AGAIN}")
        if not stopped():
            self._channel = self._channel or self._dial(stopped)
        if self._channel is None or stopped():
            raise Refused("cancelled", "The action was cancelled.")
        return self._channel

    def _exchange(self, channel: Channel, request: Request, stopped: Stopped) -> Result:
        message = request.model_dump_json().encode()
        try:
            channel.send_bytes(message)
            while not channel.poll(POLL_SECS):
                if stopped():
                    return self._cancel(channel)
            return Result.model_validate_json(channel.recv_bytes())
        except _BROKEN:
            self._hang_up()
            raise Unavailable(
                "The link dropped. The action may or may not have been carried out, and was not "
                f"sent again. {LOOK_AGAIN}"
            ) from None
        except KeyboardInterrupt:
            with suppress(*_BROKEN):
                self._cancel(channel)
            raise

    def _cancel(self, channel: Channel) -> Result:
        # The channel is kept only once its reply is read, or the next call would get that reply.
        self._channel = None
        try:
            channel.send_bytes(CANCEL)
            if not channel.poll(CANCEL_SECS):
                raise TimeoutError
            result = Result.model_validate_json(channel.recv_bytes())
        except BaseException:
            channel.close()
            raise
        self._channel = channel
        return result

    def _hang_up(self) -> None:
        channel, self._channel = self._channel, None
        if channel:
            channel.close()


def await_message(channel: Channel, stopped: Stopped, deadline: float) -> bytes:
    """For use while dialling. `deadline` is on the monotonic clock."""
    while not stopped():
        if time.monotonic() > deadline:
            raise TimeoutError
        if channel.poll(POLL_SECS):
            return channel.recv_bytes()
    raise Refused("cancelled", "The action was cancelled.")
