"""A small process that cleans up after this one, however it dies.

It waits on a pipe, which the system closes even after SIGKILL. If the last note down the pipe says
that something is left to undo, it calls the rescue function. Until then it imports nothing of ours.
"""

import json
import os
import subprocess
import sys
import threading
import weakref
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from trueaim.detached import start_python

_PROGRAM = """
import importlib, json, signal, sys
signal.signal(signal.SIGTERM, signal.SIG_IGN)
signal.signal(signal.SIGINT, signal.SIG_IGN)
note = "{}"
for line in sys.stdin:
    note = line if line.endswith("\\n") else note
if left := json.loads(note):
    module, function, arguments = json.loads(sys.argv[1])
    getattr(importlib.import_module(module), function)(*arguments, **left)
"""
_guards: "weakref.WeakSet[GuardProcess]" = weakref.WeakSet()


class GuardProcess:
    """Calls `rescue(*arguments, **notes)` if any note still stands when we close it, or die."""

    def __init__(self, rescue: Callable[..., None], *arguments: str) -> None:
        self._call = json.dumps([rescue.__module__, rescue.__name__, arguments])
        self._notes: dict[str, Any] = {}
        self._process: subprocess.Popen[bytes] | None = None
        _guards.add(self)

    def note(self, **notes: Any) -> None:
        """Note a thing before doing it. An empty or false value withdraws that note."""
        self._notes = {name: value for name, value in (self._notes | notes).items() if value}
        if self._notes and (self._process is None or self._process.poll() is not None):
            self._process = start_python(_PROGRAM, self._call, stdout=subprocess.DEVNULL)
        if self._process and self._process.stdin:
            with suppress(OSError):  # It has been killed. The next note starts another.
                self._process.stdin.write(json.dumps(self._notes).encode() + b"\n")

    def close(self) -> None:
        if process := self._hang_up():
            process.wait()

    def abandon(self) -> None:
        """As `close`, without waiting for a rescue that cannot finish yet."""
        if process := self._hang_up():
            threading.Thread(target=process.wait, name="trueaim-guard", daemon=True).start()

    def _hang_up(self) -> subprocess.Popen[bytes] | None:
        process, self._process, self._notes = self._process, None, {}
        if process and process.stdin:
            process.stdin.close()
        return process


def _after_fork() -> None:
    """A forked child would hold the pipes open after our death."""
    for guard in _guards:
        guard._hang_up()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_after_fork)
