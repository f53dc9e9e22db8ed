"""The caller's end of the wire: an entrance whose loop is on another machine."""

import atexit
import threading
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import TYPE_CHECKING

from pydantic import ValidationError

from trueaim.errors import Reason, Refused, Unavailable
from trueaim.protocol.actions import Action, Progress, parse
from trueaim.protocol.messages import Request, Result
from trueaim.remote.wire import CANCEL, STEP, Channel

if TYPE_CHECKING:
    from trueaim.loop.engine import Observer

Check = Callable[[], None]
"""Raises a refusal once the call must stop."""
Dial = Callable[[Check], Channel]
"""Opens a channel to a loop that is ready, or raises a refusal."""

POLL_SECS = 0.02
CANCEL_SECS = 5.0
LOOK_AGAIN = "Held keys are released, and earlier frames are gone. Take a screenshot."
DROPPED = (
    "The link dropped. The action may or may not have been carried out, and was not sent again. "
    + LOOK_AGAIN
)
_BROKEN = (EOFError, OSError, ValidationError)


class Client:
    """Dials on first use, and again after the link has dropped."""

    def __init__(self, dial: Dial, observer: "Observer | None" = None) -> None:
        self._dial, self._observer = dial, observer
        self._continues = False
        self._channel: Channel | None = None
        self._lock = threading.Lock()
        self._closed = False
        self._stepped: Callable[[], None] = lambda: None
        atexit.register(self.close)

    def perform(
        self,
        request: Request,
        cancel: threading.Event | None = None,
        progress: Progress | None = None,
    ) -> Result:
        def check() -> None:
            if self._closed or (cancel and cancel.is_set()):
                raise Refused(Reason.CANCELLED, "The action was cancelled.")

        with self._lock:
            action = None
            try:
                # Checked before JSON has it: NaN would cross as null, which means "in place".
                action = None if request.rejected else parse(request.action, request.arguments)
            except Refused as refusal:
                result = self._reject(request.rejecting(refusal.reason, refusal.message), check)
            else:
                done, total = count(1), len(action.parts) if action else 0
                self._stepped = lambda: progress(next(done), total) if progress else None
                result = (
                    self._run(action, request, check) if action else self._reject(request, check)
                )
            if self._observer and not request.rejected:
                from trueaim.loop.engine import Step

                self._observer.record(Step(request, action, result, None))
            return result

    def close(self) -> None:
        self._closed = True
        with self._lock:
            self._hang_up()
            observer, self._observer = self._observer, None
            if observer:
                observer.close()
        atexit.unregister(self.close)

    def _run(self, action: Action, request: Request, check: Check) -> Result:
        arguments = action.model_dump(mode="json", exclude_unset=True)
        self._continues |= request.continues
        # A process id of this machine means nothing on the far one.
        ours = {"arguments": arguments, "caller": None, "continues": self._continues}
        try:
            result = self._send(action, request.model_copy(update=ours), check)
        except Refused as refusal:
            rejected = request.rejecting(refusal.reason, refusal.message)
            # Without a link, the next loop has none of our frames, and refuses input anyway.
            return self._reject(rejected, check) if self._channel else _refusal(rejected)
        self._continues |= bool(result.frames)
        return result

    def _reject(self, request: Request, check: Check) -> Result:
        """The loop must hear of a refusal, to stop the calls that were sent with this one."""
        with suppress(Refused):
            if self._channel or self._continues:
                self._channel = self._channel or self._dial(check)
                return self._exchange(self._channel, request, lambda: None)
        return _refusal(request)

    def _send(self, action: Action, request: Request, check: Check) -> Result:
        check()
        # A loop never speaks unasked, so anything to read now is the end of the link.
        if self._channel and self._channel.poll(0):
            self._hang_up()
            if action.effect != "nothing":
                raise Unavailable(f"The link had dropped, so nothing was sent. {LOOK_AGAIN}")
        self._channel = self._channel or self._dial(check)
        check()
        return self._exchange(self._channel, request, check)

    def _exchange(self, channel: Channel, request: Request, check: Check) -> Result:
        message = request.model_dump_json().encode()
        try:
            channel.send_bytes(message)
            while not (result := self._receive(channel, POLL_SECS)):
                try:
                    check()
                except Refused as stop:
                    return _because(stop, self._cancel(channel))
            return result
        except _BROKEN:
            self._hang_up()
            raise Unavailable(DROPPED) from None
        except KeyboardInterrupt:
            with suppress(*_BROKEN):
                self._cancel(channel)
            raise

    def _receive(self, channel: Channel, patience_secs: float) -> Result | None:
        while channel.poll(patience_secs):
            if (message := channel.recv_bytes()) != STEP:
                return Result.model_validate_json(message)
            self._stepped()
        return None

    def _cancel(self, channel: Channel) -> Result:
        # The channel is kept only once its reply is read, or the next call would get that reply.
        self._channel = None
        try:
            channel.send_bytes(CANCEL)
            if not (result := self._receive(channel, CANCEL_SECS)):
                raise TimeoutError
        except BaseException:
            channel.close()
            raise
        self._channel = channel
        return result

    def _hang_up(self) -> None:
        channel, self._channel = self._channel, None
        if channel:
            channel.close()


def _refusal(request: Request) -> Result:
    assert request.rejected
    return Result(action=request.action[:40], refusal=request.rejected[0], text=request.rejected[1])


def _because(stop: Refused, result: Result) -> Result:
    """The loop knows only that its action was cancelled, and not why."""
    if result.refusal == Reason.CANCELLED and stop.reason != Reason.CANCELLED:
        result.refusal, result.text = stop.reason, f"{result.text} {stop.message}"
    return result
