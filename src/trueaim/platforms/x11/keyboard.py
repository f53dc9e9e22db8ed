"""X11: holds keys down by name, whatever the layout and whatever state others have left."""

from Xlib import X

from trueaim.errors import Reason, Refused
from trueaim.input.keys import NUMBER_PAD, RIGHT_HAND
from trueaim.platforms.shared import evdev
from trueaim.platforms.shared.keysyms import keysym
from trueaim.platforms.x11.connection import Connection
from trueaim.platforms.x11.input_methods import await_delivery
from trueaim.platforms.x11.keymap import Keymap, Layout, Stroke
from trueaim.platforms.x11.receipt import await_rest

_LETTERS = {pair[0]: code for code, pair in evdev.US.items() if pair.isalpha()}
_PLACES = {key: code + evdev.XKB_OFFSET for key, code in (evdev.NAMED | _LETTERS).items()}


class Keyboard:
    def __init__(self, link: Connection, keymap: Keymap) -> None:
        self._link, self.keymap = link, keymap
        self._down: dict[str, Stroke] = {}
        self._borrowed: set[str] = set()
        self._locked: dict[int, int] = {}
        """The modifier of each key that is held by a lock, and not by a press."""

    def prepare(self, *spared: str) -> Layout:
        """Takes off every modifier that would alter our keys, but Num Lock and those spared."""
        self._need_focus_here()
        if self.keymap.state().held:
            release_keys(self._link)
            # A key of another keyboard, such as a VNC viewer's, must become ours to be released.
            for code in _keys_down(self._link):
                self._link.fake((X.KeyPress, code), (X.KeyRelease, code))
            if self.keymap.state().held:
                raise Refused(
                    Reason.UNTYPABLE, "A modifier key is held down. Ask the user to let it go."
                )
        layout = self.keymap.layout()
        self.keymap.lock(0xFF & ~sum({*map(layout.mask, ("numlock", *spared))}), False)
        return layout

    def press(self, key: str) -> None:
        layout = self.keymap.layout() if self._down else self.prepare("capslock", "scrolllock")
        self._down[key] = ()  # If this is refused, there is nothing to release.
        for code in self._stroke(key, layout):
            held = sum({layout.masks.get(code, 0) for code in self._held()})
            switches = any(code == one and not mask & ~held for mask, one in layout.switches)
            if switches and code in layout.masks:
                # The press would switch the layout, and set no modifier.
                self._locked[code] = layout.masks[code]
                self.keymap.lock(layout.masks[code], True)
            elif code not in self._held():
                self._link.fake((X.KeyPress, code))
            self._down[key] += (code,)

    def release(self, key: str) -> None:
        for code in reversed(self._down.pop(key, ())):
            if code in self._locked and code not in self._held():
                self.keymap.lock(self._locked.pop(code), False)
            elif code not in self._held():
                self._link.fake((X.KeyRelease, code))
        if not self._down:
            self.keymap.restore_locks()
        if self._borrowed and not self._borrowed & self._down.keys():
            self._borrowed.clear()
            try:
                await_delivery(self._link)
            finally:
                self.keymap.give_back()

    def _held(self) -> set[int]:
        return {code for stroke in self._down.values() for code in stroke}

    def _stroke(self, key: str, layout: Layout) -> Stroke:
        if key in NUMBER_PAD and layout.mask("numlock"):
            self.keymap.lock(layout.mask("numlock"), True)
            return (_PLACES[key],)
        # Many layouts put AltGr or Compose where a right-hand modifier would be.
        for name in (key, RIGHT_HAND.get(key, key)):
            if keysym(name) in layout.strokes:
                return layout.strokes[keysym(name)]
        # Applications know a key by its place as well, so it goes in its own if it has one.
        if key in _PLACES and _PLACES[key] not in layout.masks:
            stroke: Stroke = (_PLACES[key],)
        else:
            stroke = need_spare([s for s in layout.spare if s[-1] not in self._held()])[0]
        self._borrowed.add(key)
        self.keymap.lend({keysym(key): stroke})
        await_rest(self._link)
        return stroke

    def _need_focus_here(self) -> None:
        link = self._link
        if link.x.screen_count() > 1:
            focus = link.x.get_input_focus().focus
            follows_pointer = isinstance(focus, int)
            root = link.root.query_pointer().root if follows_pointer else focus.query_tree().root
            if root != link.root:
                raise Refused(
                    Reason.FOCUS_MOVED, "The focus is on another X screen. Click a window first."
                )


def release_keys(link: Connection) -> None:
    link.fake(*((X.KeyRelease, code) for code in _keys_down(link)))


def need_spare(spare: list[Stroke]) -> list[Stroke]:
    if not spare:
        raise Refused(
            Reason.UNTYPABLE,
            "The keyboard layout lacks a character and has no spare key to put it on. "
            "Set the clipboard and paste instead.",
        )
    return spare


def _keys_down(link: Connection) -> list[int]:
    down = link.x.query_keymap()
    return [code for code in range(8, 256) if down[code // 8] >> code % 8 & 1]
