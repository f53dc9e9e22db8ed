"""The far side of a pipe: greets, takes its options, and serves until the link drops."""

import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any

from trueaim.protocol.messages import Entrance, Message
from trueaim.remote.package import fingerprint
from trueaim.remote.pipe import Pipe
from trueaim.remote.wire import PULSE, serve

GREETING = b"trueaim pipe "
READY = b"ready"
PATIENCE_SECS = 10.0
"""A link can die with no sign but silence, and a held key must not wait for TCP to notice."""


class Opening(Message):
    options: dict[str, Any]
    environment: dict[str, str]
    doctor: bool = False
    """Answer with an `Examination`, in place of serving."""


class Examination(Message):
    report: str
    healthy: bool


def serve_stdio(open_entrance: Callable[[dict[str, Any]], Entrance]) -> None:
    pipe = _take_stdio()
    pipe.send_bytes(GREETING + fingerprint().encode())
    if not (message := _next_message(pipe)):
        return
    opening = Opening.model_validate_json(message)
    os.environ.update(opening.environment)
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY"))):
        sys.exit("No display is named. Add ?display=:0 or ?display=wayland-0 to the target.")
    if opening.doctor:
        pipe.send_bytes(READY)
        pipe.send_bytes(_examine().model_dump_json().encode())
        _next_message(pipe)
        return
    with closing(open_entrance(opening.options)) as entrance:
        pipe.send_bytes(READY)
        serve(entrance, pipe, PATIENCE_SECS)


def _next_message(pipe: Pipe) -> bytes | None:
    with suppress(EOFError):
        while pipe.poll(PATIENCE_SECS):
            if (message := pipe.recv_bytes()) != PULSE:
                return message
    return None


def _examine() -> Examination:
    command = [sys.executable, "-X", "utf8", "-P", "-m", "trueaim", "doctor"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    return Examination(report=done.stdout + done.stderr, healthy=done.returncode == 0)


def _take_stdio() -> Pipe:
    """Keeps the link to ourselves, so that no library or child process reads or prints into it."""
    pipe = Pipe(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return pipe
