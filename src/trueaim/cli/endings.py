"""The signals that ask a process to end. A loop must let go of what it holds before it does."""

import signal
from collections.abc import Callable


def on_ending(handler: Callable[[int, object], object] | signal.Handlers) -> None:
    # By name, since Windows has no SIGHUP.
    for ending in signal.Signals:
        if ending.name in ("SIGTERM", "SIGINT", "SIGHUP"):
            signal.signal(ending, handler)
