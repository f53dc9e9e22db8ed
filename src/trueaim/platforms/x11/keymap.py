"""The live XKB keymap: which keys give a keysym, and spare keys for those that none gives.

We read and change only the XTEST keyboard's own map. The server hands applications that map while
our keys arrive, so a person's keyboard is never altered, even if we are killed half-way.
"""

import struct
from collections.abc import Callable, Iterator
from typing import NamedTuple

from Xlib import X
from Xlib.ext import xinput

from trueaim.errors import Unavailable
from trueaim.platforms.shared.keysyms import keysym
from trueaim.platforms.x11.connection import Connection, pack

_USE_EXTENSION, _GET_STATE, _LATCH_LOCK_STATE, _GET_MAP, _SET_MAP = 0, 4, 5, 8, 9
_CORE_KEYBOARD = 0x100
_TYPES, _SYMS = 1, 2
_TWO_LEVEL = 1
_REGIONAL = (94, 97, 132)
"""Keys that only some countries have. Under Fcitx, Chromium can give them the wrong character."""
_GROUP_SWITCHES = range(0xFE06, 0xFE10)

Stroke = tuple[int, ...]
"""Keycodes to press in order: any level modifiers, then the key."""
Loans = dict[int, tuple[str, str]]
"""For each keycode, its record as lent and as it was, in hexadecimal for the guard's sake."""


class Layout(NamedTuple):
    strokes: dict[int, Stroke]
    spare: list[Stroke]
    masks: dict[int, int]
    """The modifier that each modifier key sets."""
    switches: list[tuple[int, int]]
    """Each set of modifiers and key that together switch to another layout."""

    def mask(self, key: str) -> int:
        return self.masks.get(self.strokes.get(keysym(key), (0,))[-1], 0)


class State(NamedTuple):
    held: int
    latched: int
    locked: int
    group: int


class _Map(NamedTuple):
    levels: list[dict[int, int]]
    """For each key type, the level that each set of modifiers selects."""
    keys: dict[int, bytes]
    """Each keycode's record as it came, so that it can be written back unchanged."""


class Keymap:
    """Calls `note` with the `loans` and the `locks` that are yet to be put back."""

    def __init__(self, link: Connection, note: Callable[..., None]) -> None:
        self._link, self._note = link, note
        self.loans: Loans = {}
        self.locks: dict[int, bool] = {}
        """For each modifier that we have locked or unlocked, whether it was locked."""
        link.ask("XKEYBOARD", _USE_EXTENSION, pack("HH", 1, 0))
        link.x.xinput_query_version()
        devices = link.x.xinput_query_device(xinput.AllDevices).devices
        ours = [device.deviceid for device in devices if device.name.endswith("XTEST keyboard")]
        if not ours:
            raise Unavailable("This X server has no XTEST keyboard. Enable the XTEST extension.")
        self._device = min(ours)

    def state(self) -> State:
        return State(*self._link.ask("XKEYBOARD", _GET_STATE, pack("H2x", _CORE_KEYBOARD))[1:5])

    def layout(self) -> Layout:
        current, group = self._read(), self.state().group
        masks = {
            code: 1 << index
            for index, codes in enumerate(self._link.x.get_modifier_mapping())
            for code in codes
            if code
        }
        entries = sorted(_entries(current, group))
        plain = {sym: code for mask, code, sym in reversed(entries) if mask == 0}
        holds: dict[int, Stroke] = {0: ()}
        for name in ("shift", "altgr"):
            code = plain.get(keysym(name), 0)
            if code and code in masks:
                holds |= {mask | masks[code]: (*held, code) for mask, held in holds.items()}
        # Past the main block, keys such as the keypad's brackets mean little to applications.
        ranked = sorted(
            entries,
            key=lambda entry: (entry[1] > 135, entry[1] in _REGIONAL, entry[0]),
            reverse=True,
        )
        strokes = {sym: (*holds[mask], code) for mask, code, sym in ranked if mask in holds}
        empty = [c for c, key in current.keys.items() if not any(key[8:]) and 8 < c < 255]
        levels = [holds[mask] for mask in (0, X.ShiftMask) if mask in holds]
        spare = [
            (*held, code) for held in levels for code in empty if code not in (*masks, *_REGIONAL)
        ]
        switches = [(mask, code) for mask, code, sym in entries if sym in _GROUP_SWITCHES]
        return Layout(strokes, spare, masks, switches)

    def lock(self, mask: int, on: bool) -> None:
        """Locks or unlocks modifiers until `restore_locks`."""
        state = self.state()
        changed = mask & (~state.locked if on else state.locked | state.latched)
        if changed:
            bits = (1 << n for n in range(8) if changed >> n & 1)
            self.locks = {bit: bool(state.locked & bit) for bit in bits} | self.locks
            self._note(locks=[*self.locks.items()])
            self._set_locks(changed, changed * on)

    def restore_locks(self) -> None:
        locks, self.locks = self.locks, {}
        if locks:
            self._set_locks(sum(locks), sum(bit for bit in locks if locks[bit]))
            self._note(locks=[])

    def _set_locks(self, mask: int, locked: int) -> None:
        body = pack("HBB2xB5x", _CORE_KEYBOARD, mask, locked, mask)
        self._link.tell("XKEYBOARD", _LATCH_LOCK_STATE, body)
        self._link.x.sync()

    def lend(self, bindings: dict[int, Stroke]) -> None:
        """Puts keysyms on strokes until `give_back`."""
        syms: dict[int, list[int]] = {}
        for sym, stroke in bindings.items():
            syms.setdefault(stroke[-1], [sym, sym])[len(stroke) - 1] = sym
        records = {c: pack("B3xBBHII", _TWO_LEVEL, 1, 2, 2, *pair) for c, pair in syms.items()}
        keys = self._read().keys
        for code, record in records.items():
            original = self.loans[code][1] if code in self.loans else keys[code].hex()
            self.loans[code] = record.hex(), original
        self._note(loans=[*self.loans.items()])
        self._write(keys, records)

    def give_back(self) -> None:
        """Restores the keys that we lent, unless a new layout has taken them over since."""
        loans, self.loans = self.loans, {}
        if loans:
            keys, originals = self._read().keys, {}
            for code, (lent, original) in loans.items():
                if keys[code][8:] == bytes.fromhex(lent)[8:]:
                    originals[code] = bytes.fromhex(original)
            self._write(keys, originals)
            self._note(loans=[])

    def _read(self) -> _Map:
        reply = self._link.ask("XKEYBOARD", _GET_MAP, pack("HH20x", self._device, _TYPES | _SYMS))
        type_count, first_key, key_count = reply[7], reply[9], reply[12]
        at, levels, keys = 32, [], {}
        for _ in range(type_count):
            count, preserves = reply[at + 5], reply[at + 6]
            entries = struct.iter_unpack("=BBB5x", reply[at + 8 : at + 8 + 8 * count])
            levels.append({0: 0} | {mask: level for active, mask, level in entries if active})
            at += 8 + count * (12 if preserves else 8)
        for code in range(first_key, first_key + key_count):
            end = at + 8 + 4 * struct.unpack_from("=H", reply, at + 6)[0]
            keys[code], at = reply[at:end], end
        return _Map(levels, keys)

    def _write(self, keys: dict[int, bytes], changes: dict[int, bytes]) -> None:
        """One request for the whole range, as each request makes every application reload."""
        if not changes:
            return
        first, last = min(changes), max(changes)
        records = b"".join(changes.get(code, keys[code]) for code in range(first, last + 1))
        count = last - first + 1
        total = (len(records) - 8 * count) // 4
        # Chromium reloads only for a new keyboard. The server announces one if the range of
        # keycodes differs from its own, and never shrinks its own.
        keycodes = min(keys), max(keys) - 1
        head = pack("HHHBB2xBBH18x", self._device, _SYMS, 0, *keycodes, first, count, total)
        self._link.tell("XKEYBOARD", _SET_MAP, head + records)
        self._link.x.sync()


def _entries(current: _Map, group: int) -> Iterator[tuple[int, int, int]]:
    """Modifier mask, keycode and keysym for everything that can be typed in a group."""
    for code, key in current.keys.items():
        groups, width = key[4] & 0x0F, key[5]
        if groups:
            own = group % groups
            syms = struct.unpack_from(f"={width}I", key, 8 + 4 * width * own)
            for mask, level in current.levels[key[own]].items():
                if level < width and syms[level]:
                    yield mask, code, syms[level]
