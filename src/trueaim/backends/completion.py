"""What this machine's own back end gets that needs no code for its platform."""

import sys
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from trueaim.backends import open_local
from trueaim.backends.guarded import GuardedInput
from trueaim.guard import Guard
from trueaim.input import Button
from trueaim.loop.backend import Backend
from trueaim.system.tree import Tree


def complete(backend: Backend) -> Backend:
    """X11 brings its own guard. On Wayland our devices, and what they hold, go when we do."""
    backend = replace(backend, open_tree=backend.open_tree or _open_tree)
    if sys.platform not in ("win32", "darwin"):
        return backend
    guard = Guard(rescue)

    def close() -> None:
        guard.close()
        backend.close()

    return replace(backend, input=GuardedInput(backend.input, guard), close=close)


def rescue(buttons: Sequence[Button] = (), keys: Sequence[str] = (), **_: object) -> None:
    with closing(open_local()) as backend:
        for button in buttons:
            backend.input.button(button, False)
        for key in keys:
            backend.input.key(key, False)


def _open_tree() -> Tree:
    if sys.platform in ("win32", "darwin"):
        from trueaim.system.native_tree import NativeTree

        return NativeTree()
    from trueaim.system.atspi import AtspiTree
    from trueaim.system.atspi_bus import session_address

    return AtspiTree(session_address)
