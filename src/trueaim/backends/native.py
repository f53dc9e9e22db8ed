"""What Windows and macOS both add to their own parts: a guard, and controls through xa11y."""

import sys
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from trueaim.backends.guarded import GuardedInput
from trueaim.guard import Guard
from trueaim.input import Button
from trueaim.loop.backend import Backend
from trueaim.system.tree import Tree

if sys.platform == "win32":
    from trueaim.backends.windows import open_backend as _open_bare
else:
    from trueaim.backends.macos import open_backend as _open_bare


def open_backend() -> Backend:
    backend, guard = _open_bare(), Guard(rescue)

    def close() -> None:
        guard.close()
        backend.close()

    device = GuardedInput(backend.input, guard)
    return replace(backend, input=device, close=close, open_tree=_open_tree)


def rescue(buttons: Sequence[Button] = (), keys: Sequence[str] = (), **_: object) -> None:
    with closing(_open_bare()) as backend:
        for button in buttons:
            backend.input.button(button, False)
        for key in keys:
            backend.input.key(key, False)


def _open_tree() -> Tree:
    from trueaim.system.native_tree import NativeTree

    return NativeTree()
