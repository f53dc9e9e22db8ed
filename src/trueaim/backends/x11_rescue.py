"""X11: what the guard must know, and what it does once we are dead."""

from collections.abc import Sequence
from contextlib import closing

from Xlib import X

from trueaim.display.x11 import Connection
from trueaim.guard import Guard
from trueaim.input.x11 import X11Input
from trueaim.input.x11_keymap import Keymap

Loans = Sequence[tuple[int, str, str]]
"""Each keycode, with its record as lent and as it was, in hexadecimal."""


class NotedInput(X11Input):
    """Tells the guard of borrowed keys and a lifted Caps Lock."""

    def __init__(self, link: Connection, guard: Guard) -> None:
        super().__init__(link)
        self._keymap = _NotedKeymap(link, guard)


class _NotedKeymap(Keymap):
    def __init__(self, link: Connection, guard: Guard) -> None:
        super().__init__(link)
        self._guard = guard

    def _write(self, keys: dict[int, bytes], changes: dict[int, bytes]) -> None:
        if self._lent:
            loans = [
                (code, key.hex(), self._originals[code].hex()) for code, key in self._lent.items()
            ]
            self._guard.note(lent=loans)
        super()._write(keys, changes)

    def give_back(self) -> None:
        super().give_back()
        self._guard.note(lent=[])

    def set_caps_lock(self, on: bool) -> None:
        self._guard.note(caps_lock=True)
        super().set_caps_lock(on)
        self._link.x.sync()
        self._guard.note(caps_lock=not on)


class _Heir(Keymap):
    def __init__(self, link: Connection, loans: Loans) -> None:
        super().__init__(link)
        for code, lent, original in loans:
            self._lent[code], self._originals[code] = bytes.fromhex(lent), bytes.fromhex(original)


def rescue(display: str, lent: Loans = (), caps_lock: bool = False, **_: object) -> None:
    """The server drops the release of anything that XTEST does not hold, so all can be released."""
    with closing(Connection(display)) as link:
        down = link.x.query_keymap()
        for button in range(1, 10):
            link.x.xtest_fake_input(X.ButtonRelease, button)
        for code in range(8, 256):
            if down[code // 8] >> code % 8 & 1:
                link.x.xtest_fake_input(X.KeyRelease, code)
        keymap = _Heir(link, lent)
        keymap.give_back()
        if caps_lock:
            keymap.set_caps_lock(True)
        link.x.sync()
