"""What crosses between a caller and a loop on another machine, and the loop's end of it.

The caller sends one `Request` and waits for its `Result`, both as JSON. In between it may send
`CANCEL`, and hear `STEP`. Hanging up cancels too. Nothing is ever sent twice.
"""

import logging
import threading
from contextlib import suppress
from typing import Protocol

from trueaim.errors import Reason, log_failure
from trueaim.protocol.messages import Entrance, Request, Result

CANCEL = b"cancel"
STEP = b"step"
"""One more step of a list is over."""
PULSE = b""
"""Says only that the sender is still there."""


class Channel(Protocol):
    """Whole messages, both ways. Raises `EOFError` or `OSError` once the other end has gone."""

    def send_bytes(self, message: bytes, /) -> None: ...

    def poll(self, timeout: float | None, /) -> bool: ...

    def recv_bytes(self) -> bytes: ...

    def close(self) -> None: ...


def serve(entrance: Entrance, channel: Channel, patience_secs: float) -> None:
    """Answers until the caller hangs up or falls silent."""
    cancel = threading.Event()
    try:
        with suppress(EOFError, OSError):
            while channel.poll(patience_secs):
                message = channel.recv_bytes()
                if message == CANCEL:
                    cancel.set()
                elif message != PULSE:
                    cancel = threading.Event()
                    job = entrance, Request.model_validate_json(message), cancel, channel
                    threading.Thread(target=_answer, args=job, daemon=True).start()
    finally:
        cancel.set()


def failure(action: str, error: Exception) -> Result:
    log_failure(logging.getLogger(__name__), "An action", error)
    text = (
        f"trueaim failed ({type(error).__name__}), perhaps part of the way through. "
        "Take a screenshot before you repeat anything."
    )
    return Result(action=action, refusal=Reason.FAILED, text=text)


def _answer(
    entrance: Entrance, request: Request, cancel: threading.Event, channel: Channel
) -> None:
    def progress(done: int, total: int) -> None:
        with suppress(OSError):
            channel.send_bytes(STEP)

    try:
        reply = entrance.perform(request, cancel, progress).model_dump_json()
    except Exception as error:
        reply = failure(request.action, error).model_dump_json()
    with suppress(OSError):
        channel.send_bytes(reply.encode())
