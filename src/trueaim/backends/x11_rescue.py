"""X11: what the guard must know, and what it does once we are dead. It loads no numpy, for speed."""

from collections.abc import Sequence
from contextlib import closing

from Xlib import X

from trueaim.display.x11 import Connection
from trueaim.guard import Guard
from trueaim.input.x11 import X11Input
from trueaim.input.x11_keymap import Keymap, Stroke


class NotedInput(X11Input):
    """Tells the guard of borrowed keys and a lifted Caps Lock."""

    def __init__(self, link: Connection, guard: Guard) -> None:
        super().__init__(link)
        self._keymap = _NotedKeymap(link, guard)


class _NotedKeymap(Keymap):
    def __init__(self, link: Connection, guard: Guard) -> None:
        super().__init__(link)
        self._guard = guard

    def lend(self, bindings: dict[int, Stroke]) -> None:
        self._guard.note(lent=[*{*self._lent, *(stroke[-1] for stroke in bindings.values())}])
        super().lend(bindings)

    def give_back(self) -> None:
        super().give_back()
        self._guard.note(lent=[])

    def set_caps_lock(self, on: bool) -> None:
        self._guard.note(caps_lock=True)
        super().set_caps_lock(on)
        self._link.x.sync()
        self._guard.note(caps_lock=not on)


def rescue(display: str, lent: Sequence[int] = (), caps_lock: bool = False, **_: object) -> None:
    """The server drops the release of anything that XTEST does not hold, so all can be released."""
    with closing(Connection(display)) as link:
        down = link.x.query_keymap()
        for button in range(1, 10):
            link.x.xtest_fake_input(X.ButtonRelease, button)
        for code in range(8, 256):
            if down[code // 8] >> code % 8 & 1:
                link.x.xtest_fake_input(X.KeyRelease, code)
        keymap = Keymap(link)
        # A keymap gives back only what it has lent itself.
        keymap.lend({code: (code,) for code in lent})
        keymap.give_back()
        if caps_lock:
            keymap.set_caps_lock(True)
        link.x.sync()
