"""X11: gets text in exactly, by keys, by the input method or by a paste."""

import re
from collections.abc import Callable, Generator
from contextlib import AbstractContextManager, ExitStack, closing

from Xlib import X

from trueaim.clock import Clock
from trueaim.errors import Reason, Refused
from trueaim.input import ASKING_SECS, Shown, Stops, bursts, round_keys, would_be_indented
from trueaim.platforms.shared.keysyms import keysym
from trueaim.platforms.shared.viewers import need_characters
from trueaim.platforms.x11 import programs
from trueaim.platforms.x11.clipboard import Clipboard
from trueaim.platforms.x11.connection import Connection
from trueaim.platforms.x11.input_methods import InputMethod, find_input_method
from trueaim.platforms.x11.keyboard import Keyboard, need_spare
from trueaim.platforms.x11.keymap import Layout, Stroke
from trueaim.platforms.x11.receipt import PATIENCE_SECS, await_receipt, await_rest
from trueaim.platforms.x11.selection import Offer

BURST = 64
_BEYOND_16_BITS = re.compile("[\U00010000-\U0010ffff]+")


class Typist:
    def __init__(
        self, link: Connection, keyboard: Keyboard, clipboard: Clipboard, note: Callable[..., None]
    ) -> None:
        self._link, self._keyboard, self._keymap = link, keyboard, keyboard.keymap
        self._clipboard, self._note = clipboard, note
        self._lent: dict[int, Stroke] = {}

    def type(self, text: str, stops: Stops) -> Generator[int, None, None]:
        with ExitStack() as undo:
            undo.callback(self._give_back)
            layout = self._keyboard.prepare()
            keyless = {one for one in text if keysym(one) not in layout.strokes}
            if keyless:
                need_spare(layout.spare)
                need_characters(programs.focused_class(self._link))
            method = undo.enter_context(closing(find_input_method(self._link, self._note)))
            round_key = round_keys(text)
            cuts = round_key | {at for at in range(len(text)) if at in stops}
            # LibreOffice lets an emoji overtake the keys that it has queued.
            cuts |= {at for run in _BEYOND_16_BITS.finditer(text) for at in run.span()}
            for start, end in bursts(text, BURST, cuts):
                piece = text[start:end]
                if method.take(piece, has_keys=keyless.isdisjoint(piece)):
                    pass
                elif _too_much_for_java(piece, keyless, method) and programs.is_java(self._link):
                    with self._on_clipboard(piece) as offer:
                        self._press_paste(offer, ("shift", "insert"))
                    layout = self._keyboard.prepare()
                else:
                    self._tap(piece, text[end:], layout, method)
                paced = len(piece) == 1 and end in stops and end not in round_key
                try:
                    if not keyless.isdisjoint(piece) or (method.in_use and not paced):
                        method.await_delivery()
                    elif method.in_use:
                        method.await_return()
                    elif end < len(text) and not paced:
                        await_receipt(self._link)
                except Refused:
                    yield end  # They were sent, even though nothing has read them.
                    raise
                yield end

    def paste(self, text: str, shown: Shown) -> bool:
        if not programs.takes_paste(self._link):
            if programs.may_indent(self._link):
                raise would_be_indented()
            return False
        # In Tk a key replaces the selection, and a paste does not. In Calc a key starts an edit,
        # which is corrected when it ends.
        head = text[0] if text[0].isalnum() and not programs.autocorrects(self._link) else ""
        with self._on_clipboard(text.removeprefix(head)) as offer:
            if head:
                list(self.type(head, ()))
                shown()
            # Chromium reads the clipboard at the key, and again when the page gets round to it.
            self._press_paste(offer, ("ctrl", "v"), shown)
        return True

    def _on_clipboard(self, text: str) -> AbstractContextManager[Offer]:
        await_receipt(self._link)
        return self._clipboard.lend(text, programs.focused_pid(self._link))

    def _press_paste(
        self, offer: Offer, chord: tuple[str, str], shown: Shown = lambda: True
    ) -> None:
        clock, keyboard = Clock(), self._keyboard
        await_rest(self._link)  # It must have heard of the clipboard's new owner.
        if offer.open:  # A clipboard manager may have put the user's own copy back already.
            try:
                for key in chord:
                    keyboard.press(key)
            finally:
                for key in reversed(chord):
                    keyboard.release(key)
        if not (clock.wait_for(lambda: offer.taken_at, PATIENCE_SECS) and shown()):
            raise Refused(
                Reason.UNTYPABLE,
                "This text has to be pasted, and the paste was not taken. Look, then type it one "
                "line at a time.",
            )
        await_rest(self._link)
        clock.wait_for(lambda: clock.now() > offer.taken_at + ASKING_SECS, PATIENCE_SECS)

    def _tap(self, piece: str, rest: str, layout: Layout, method: InputMethod) -> None:
        strokes: list[Stroke] = []

        def deliver(wait: Callable[[], None] = lambda: None) -> None:
            if strokes:
                self._link.fake(*(event for stroke in strokes for event in _events(stroke)))
                strokes.clear()
                wait()

        for at, sym in enumerate(map(keysym, piece)):
            if sym not in layout.strokes and sym not in self._lent:
                deliver(method.await_delivery)
                self._lend(piece[at:] + rest, layout)
                method.await_delivery()
                method.stand_aside()
            stroke = layout.strokes.get(sym) or self._lent[sym]
            if method.must_wait(stroke, strokes):
                deliver(method.await_delivery)
            strokes.append(stroke)
        deliver()

    def _lend(self, text: str, layout: Layout) -> None:
        """Puts as many of the next missing characters on spare keys as will fit."""
        missing = dict.fromkeys(sym for sym in map(keysym, text) if sym not in layout.strokes)
        self._lent = dict(zip(missing, layout.spare, strict=False))
        self._keymap.lend(self._lent)

    def _give_back(self) -> None:
        self._lent = {}
        self._keymap.give_back()
        self._keymap.restore_locks()


def _too_much_for_java(piece: str, keyless: set[str], method: InputMethod) -> bool:
    """It cuts a key's character to 16 bits, and may sit idle on keys from an input method."""
    risky = len(piece) > 1 or piece in keyless
    return bool(_BEYOND_16_BITS.match(piece)) or (method.in_use and risky)


def _events(stroke: Stroke) -> list[tuple[int, int]]:
    return [(X.KeyPress, code) for code in stroke] + [(X.KeyRelease, c) for c in reversed(stroke)]
