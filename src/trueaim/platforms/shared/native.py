"""What Windows and macOS both add to their own parts: a guard, and controls through xa11y."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace

from trueaim.backend import Backend
from trueaim.input import Button
from trueaim.input.guard_process import GuardProcess
from trueaim.input.guarded import GuardedInput
from trueaim.system.tree import Tree


def complete(backend: Backend, rescue: Callable[..., None]) -> Backend:
    guard = GuardProcess(rescue)

    def close() -> None:
        guard.close()
        backend.close()

    device = GuardedInput(backend.input, guard)
    return replace(backend, input=device, close=close, open_tree=_open_tree, desktop=backend.name)


def release(backend: Backend, buttons: Sequence[Button], keys: Sequence[str]) -> None:
    with closing(backend):
        for button in buttons:
            backend.input.button(button, False)
        for key in keys:
            backend.input.key(key, False)


def _open_tree() -> Tree:
    from trueaim.platforms.shared.xa11y_tree import Xa11yTree

    return Xa11yTree()
