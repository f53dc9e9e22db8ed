"""macOS: input through Quartz events."""

import time
from collections.abc import Callable, Generator
from typing import Any

from trueaim.aim.geometry import Point
from trueaim.errors import Reason, Refused
from trueaim.input import Button, Direction, Input, Shown, Stops, bursts, would_be_indented
from trueaim.platforms.macos.frameworks import Mac
from trueaim.platforms.macos.keycodes import FLAGS, NAMED, Key, Keys
from trueaim.platforms.macos.screens import Location
from trueaim.platforms.shared.viewers import need_characters

# Each button's number, and the family of events that it belongs to.
_BUTTONS = {
    "left": (0, "Left"),
    "right": (1, "Right"),
    "middle": (2, "Other"),
    "back": (3, "Other"),
    "forward": (4, "Other"),
}
NOTCH_LINES = 3
_WHEEL = {"up": (1, 0), "down": (-1, 0), "left": (0, 1), "right": (0, -1)}
_TYPED_AS_KEYS = {"\n": NAMED["enter"], "\t": NAMED["tab"]}
_NO_KEY = Key(0)
PACE_SECS = 0.002
"""Events are posted without a receipt, and applications drop those that come all at once."""
ARRIVAL_TRIES = 25
BURST = 32


class MacInput(Input):
    def __init__(self, mac: Mac, focused_app: Callable[[], str] = str) -> None:
        self._focused_app = focused_app
        self._mac, self._quartz, self._keys = mac, mac.quartz, Keys()
        self._source = mac.quartz.CGEventSourceCreate(mac.quartz.kCGEventSourceStateHIDSystemState)
        # By default macOS ignores the user's input for a quarter second after each event of ours.
        mac.quartz.CGEventSourceSetLocalEventsSuppressionInterval(self._source, 0.0)
        self._buttons: list[Button] = []
        self._down: dict[str, Key | None] = {}
        self._sent: Location | None = None
        self._numbers: dict[Button, int] = {}
        self.double_click_secs = mac.appkit.NSEvent.doubleClickInterval()

    def move(self, to: Point) -> None:
        quartz, origin = self._quartz, self._location()
        self._sent = location = self._mac.screens.to_location(to)
        if self._buttons:  # With a button down, only a drag event drags.
            event = self._mouse(self._buttons[0], "Dragged", location, 1)
        else:
            event = quartz.CGEventCreateMouseEvent(
                self._source, quartz.kCGEventMouseMoved, location, 0
            )
        deltas = quartz.kCGMouseEventDeltaX, quartz.kCGMouseEventDeltaY
        for field, old, new in zip(deltas, origin, location, strict=True):
            quartz.CGEventSetIntegerValueField(event, field, round(new) - round(old))
        self._post(event)
        # A press names its own place, so one that overtook this move would land where we were.
        for _ in range(ARRIVAL_TRIES):
            if self._location() == location:
                return
            time.sleep(PACE_SECS)

    def position(self) -> Point:
        return self._mac.screens.to_pixel(self._location())

    def button(self, button: Button, down: bool, nth: int = 1) -> None:
        if down:
            self._numbers[button] = max(self._presses(), *self._numbers.values(), 0) + 1
        self._buttons = [held for held in self._buttons if held != button] + [button] * down
        self._post(self._mouse(button, "Down" if down else "Up", self._location(), nth))

    def scroll(self, direction: Direction) -> None:
        quartz, lines = self._quartz, (NOTCH_LINES * way for way in _WHEEL[direction])
        unit = quartz.kCGScrollEventUnitLine
        self._post(quartz.CGEventCreateScrollWheelEvent(self._source, unit, 2, *lines))

    def key(self, key: str, down: bool) -> None:
        if not down:
            # After a kill, another process releases a key that it never pressed.
            found = self._down.pop(key) if key in self._down else self._keys.find(key, ["ctrl"])
            if found:
                self._stroke(found, False)
            return
        self._down[key] = None  # If this is refused, there is nothing to release.
        self._down[key] = found = self._keys.find(key, self._down)
        if found:
            self._stroke(found, True)
        elif self._down.keys() & FLAGS.keys():
            raise Refused(Reason.UNTYPABLE, "The keyboard layout has no such key for a shortcut.")
        else:
            self._tap(_NO_KEY, key)

    def type(self, text: str, stops: Stops = ()) -> Generator[int, None, None]:
        # Virtual machines and remote desktops ignore an event's text, and go by its key.
        keys = self._keys.for_typing()
        if set(text) - keys.keys() - _TYPED_AS_KEYS.keys():
            need_characters(self._focused_app())
        for start, end in bursts(text, BURST, stops):
            for character in text[start:end]:
                if character in _TYPED_AS_KEYS:
                    self._tap(_TYPED_AS_KEYS[character])
                else:
                    self._tap(keys.get(character, _NO_KEY), character)
            yield end

    def paste(self, text: str, shown: Shown) -> bool:
        raise would_be_indented()

    def _location(self) -> Location:
        x, y = self._quartz.CGEventGetLocation(self._quartz.CGEventCreate(None))
        # Where macOS keeps the pointer in whole points, the events still carry our fraction.
        if self._sent and x % 1 == y % 1 == 0:
            across, down = self._sent
            if abs(x - across) < 1 and abs(y - down) < 1:
                return self._sent
        return x, y

    def _mouse(self, button: Button, what: str, location: Location, nth: int) -> Any:
        quartz, (number, family) = self._quartz, _BUTTONS[button]
        kind = getattr(quartz, f"kCGEvent{family}Mouse{what}")
        event = quartz.CGEventCreateMouseEvent(self._source, kind, location, number)
        # Applications take the count from here, and never from timing.
        quartz.CGEventSetIntegerValueField(event, quartz.kCGMouseEventClickState, nth)
        # A drag or a release is ignored unless it has the number of its press.
        press = self._numbers.get(button) or self._presses()
        quartz.CGEventSetIntegerValueField(event, quartz.kCGMouseEventNumber, press)
        return event

    def _presses(self) -> int:
        """How many macOS has counted, the person's included."""
        quartz, state = self._quartz, self._quartz.kCGEventSourceStateHIDSystemState
        kinds = (getattr(quartz, f"kCGEvent{side}MouseDown") for side in ("Left", "Right", "Other"))
        return sum(quartz.CGEventSourceCounterForEventType(state, kind) for kind in kinds)

    def _tap(self, key: Key, text: str = "") -> None:
        for down in (True, False):
            self._stroke(key, down, text)

    def _stroke(self, key: Key, down: bool, text: str = "") -> None:
        event = self._quartz.CGEventCreateKeyboardEvent(self._source, key.code, down)
        if text:
            units = len(text.encode("utf-16-le")) // 2
            self._quartz.CGEventKeyboardSetUnicodeString(event, units, text)
        self._post(event, key.flags)

    def _post(self, event: Any, flags: int = 0) -> None:
        """Each event names every modifier, so that neither Caps Lock nor a stale one applies."""
        for key in self._down:
            flags |= FLAGS.get(key, 0)
        self._quartz.CGEventSetFlags(event, flags)
        self._quartz.CGEventPost(self._quartz.kCGHIDEventTap, event)
        time.sleep(PACE_SECS)
