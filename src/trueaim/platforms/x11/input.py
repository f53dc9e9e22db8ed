"""X11: real input events through XTEST."""

from collections.abc import Generator, Iterator
from contextlib import closing
from typing import Any

from Xlib import X

from trueaim.aim.geometry import Point
from trueaim.errors import Reason, Refused, Unavailable, Unsupported
from trueaim.input import Button, Direction, Input
from trueaim.input.guard_process import GuardProcess
from trueaim.platforms.shared.keysyms import keysym
from trueaim.platforms.x11.connection import Connection
from trueaim.platforms.x11.keymap import Keymap, Layout, Stroke
from trueaim.platforms.x11.receipt import await_manager, await_receipt, await_reload, await_thaw

_BUTTONS = {"left": 1, "middle": 2, "right": 3, "back": 8, "forward": 9}
_MASKS = {"left": X.Button1Mask, "middle": X.Button2Mask, "right": X.Button3Mask}
_WHEEL = {"up": 4, "down": 5, "left": 6, "right": 7}
_ROWS = {24: "qwertyuiop", 38: "asdfghjkl", 52: "zxcvbnm"}
_QWERTY = {key: first + index for first, row in _ROWS.items() for index, key in enumerate(row)}
BURST = 64


class X11Input(Input):
    def __init__(self, link: Connection, guard: GuardProcess) -> None:
        if not link.x.has_extension("XTEST"):
            raise Unavailable("This X server lacks the XTEST extension. Enable it.")
        self._link = link
        self._keymap = Keymap(link, guard.note)
        self._down: dict[str, Stroke] = {}
        self._borrowed: set[str] = set()

    def move(self, to: Point) -> None:
        with self._link.alive():
            self._link.x.xtest_fake_input(X.MotionNotify, root=self._link.root, x=to.x, y=to.y)
            self._link.x.sync()

    def position(self) -> Point:
        with self._link.alive():
            pointer = self._link.root.query_pointer()
        return Point(pointer.root_x, pointer.root_y)

    def button(self, button: Button, down: bool, nth: int = 1) -> None:
        self._send((X.ButtonPress if down else X.ButtonRelease, self._physical(_BUTTONS[button])))

    def await_button(self, button: Button, down: bool) -> None:
        with self._link.alive():
            if down:
                await_manager(self._link)
            else:
                await_thaw(self._link, _MASKS.get(button, 0))

    def scroll(self, direction: Direction) -> None:
        wheel = self._physical(_WHEEL[direction])
        self._send((X.ButtonPress, wheel), (X.ButtonRelease, wheel))

    def key(self, key: str, down: bool) -> None:
        with self._link.alive():
            if down:
                self._down[key] = stroke = self._stroke(key)
                self._send(*((X.KeyPress, code) for code in stroke))
                return
            stroke = self._down.pop(key, ())
            still_held = {code for held in self._down.values() for code in held}
            self._send(*((X.KeyRelease, c) for c in reversed(stroke) if c not in still_held))
            if self._borrowed and not self._borrowed & self._down.keys():
                self._borrowed.clear()
                try:
                    await_receipt(self._link)
                finally:
                    self._keymap.give_back()

    def type(self, text: str) -> Generator[int, None, None]:
        with self._link.alive():
            layout = self._keymap.layout()
            syms = [keysym(character) for character in text]
            if not set(syms) <= layout.strokes.keys():
                _need_spare(layout.spare)
            try:
                if layout.caps_lock:
                    self._keymap.set_caps_lock(False)
                yield from self._type(syms, layout)
            finally:
                self._keymap.give_back()
                if layout.caps_lock:
                    self._keymap.set_caps_lock(True)

    def _physical(self, button: int) -> int:
        """XTEST's buttons pass through the user's map, which may be left-handed or reversed."""
        with self._link.alive():
            mapping: list[int] = list(self._link.x.get_pointer_mapping())
        if button not in mapping:
            raise Unsupported("The user's pointer map turns that button off. Use the keyboard.")
        return mapping.index(button) + 1

    def _type(self, syms: list[int], layout: Layout) -> Generator[int, None, None]:
        sent = 0
        for batch, borrowed in _batches(syms, layout):
            if borrowed:
                self._keymap.lend(borrowed)
                await_reload(self._link)
            strokes = layout.strokes | borrowed
            for burst in _bursts(batch):
                self._send(*(event for sym in burst for event in _tap(strokes[sym])))
                sent += len(burst)
                try:
                    if borrowed or sent < len(syms):
                        await_receipt(self._link)
                except Refused:
                    yield sent  # They were sent, even though nothing has read them.
                    raise
                yield sent

    def _stroke(self, key: str) -> Stroke:
        layout = self._keymap.layout()
        if keysym(key) in layout.strokes:
            return layout.strokes[keysym(key)]
        taken = {code for stroke in self._down.values() for code in stroke}
        spare = [stroke for stroke in layout.spare if stroke[-1] not in taken]
        # Applications know a shortcut by the key's place as well, so a letter goes in its own.
        stroke = (_QWERTY[key],) if key in _QWERTY else _need_spare(spare)[0]
        self._borrowed.add(key)
        self._keymap.lend({keysym(key): stroke})
        await_reload(self._link)
        return stroke

    def _send(self, *events: tuple[int, int]) -> None:
        with self._link.alive():
            for kind, code in events:
                self._link.x.xtest_fake_input(kind, code)
            self._link.x.sync()


def rescue(display: str, loans: Any = (), caps_lock: bool = False, **_: object) -> None:
    """The server drops the release of anything that XTEST does not hold, so all can be released."""
    with closing(Connection(display)) as link:
        down = link.x.query_keymap()
        for button in range(1, 11):
            link.x.xtest_fake_input(X.ButtonRelease, button)
        for code in range(8, 256):
            if down[code // 8] >> code % 8 & 1:
                link.x.xtest_fake_input(X.KeyRelease, code)
        keymap = Keymap(link, note=lambda **_: None)
        keymap.loans = dict(loans)
        keymap.give_back()
        if caps_lock:
            keymap.set_caps_lock(True)


def _need_spare(spare: list[Stroke]) -> list[Stroke]:
    if not spare:
        raise Refused(
            Reason.UNTYPABLE,
            "The keyboard layout lacks a character and has no spare key to put it on. "
            "Set the clipboard and paste instead.",
        )
    return spare


def _batches(syms: list[int], layout: Layout) -> Iterator[tuple[list[int], dict[int, Stroke]]]:
    """Stretches of text whose missing characters fit on the spare keys together."""
    batch: list[int] = []
    borrowed: dict[int, Stroke] = {}
    for sym in syms:
        if sym not in layout.strokes and sym not in borrowed:
            if len(borrowed) == len(layout.spare):
                yield batch, borrowed
                batch, borrowed = [], {}
            borrowed[sym] = layout.spare[len(borrowed)]
        batch.append(sym)
    yield batch, borrowed


def _bursts(syms: list[int]) -> Iterator[list[int]]:
    """Enter ends a burst, because it may bring up another window."""
    start = 0
    for end, sym in enumerate(syms, 1):
        if end - start == BURST or sym == keysym("\n") or end == len(syms):
            yield syms[start:end]
            start = end


def _tap(stroke: Stroke) -> list[tuple[int, int]]:
    return [(X.KeyPress, code) for code in stroke] + [(X.KeyRelease, c) for c in reversed(stroke)]
