"""Confinement to the monitors and applications that the user chose."""

from contextlib import suppress

import psutil

from trueaim.aim.geometry import Monitor, Point, Rect
from trueaim.aim.pixels import Pixels
from trueaim.capture import Capture
from trueaim.errors import Refused
from trueaim.loop.rules import Rules
from trueaim.system import System, Window, uncovered


class Scope:
    def __init__(self, rules: Rules, system: System, displays: list[Rect]) -> None:
        """`displays` are the monitors allowed."""
        self._system, self._displays = system, displays if rules.only_display else None
        self.apps = {name.casefold() for name in rules.only_app}
        self.confined = bool(self.apps or rules.only_display)

    def windows(self) -> list[Window]:
        return [window for window in self._system.windows() if self._allows(window)]

    def need_point(self, point: Point) -> None:
        if self.apps and not ((window := self._system.at(point)) and self._is_chosen(window)):
            raise _outside("That point is")

    def need_focus(self) -> None:
        if self.confined and self._system.focused() not in [w.id for w in self.windows()]:
            raise _outside("The keyboard focus is")

    def hidden(self, area: Rect) -> list[Rect]:
        """The parts of an area that belong to no chosen application."""
        rest, hidden = [area], []
        for window in self._system.layers(area):
            if not self._is_chosen(window):
                hidden += [piece.clip(window.area) for piece in rest]
            rest = [part for piece in rest for part in uncovered(piece, [window.area])]
        return [piece for piece in hidden + rest if piece.area]

    def _allows(self, window: Window) -> bool:
        centre = window.area.centre
        shown = self._displays is None or any(area.holds(centre) for area in self._displays)
        return shown and (not self.apps or self._is_chosen(window))

    def _is_chosen(self, window: Window) -> bool:
        if window.app:
            return window.app.casefold() in self.apps or self._program(window) in self.apps
        # A menu may have no name of its own.
        owners = (other for other in self._system.layers() if other.app and other.pid == window.pid)
        return self._program(window) in self.apps or (
            window.pid is not None and any(map(self._is_chosen, owners))
        )

    def _program(self, window: Window) -> str | None:
        with suppress(psutil.Error):
            if window.pid:
                return psutil.Process(window.pid).name().casefold().removesuffix(".exe")
        return None


class MaskedCapture(Capture):
    """Shows other applications as plain grey, to the model, the verdicts and the trace alike."""

    def __init__(self, capture: Capture, scope: Scope) -> None:
        self._capture, self._scope = capture, scope

    def monitors(self) -> list[Monitor]:
        return self._capture.monitors()

    def grab(self, area: Rect) -> Pixels:
        # Asked on both sides of the capture, as a window may come or go meanwhile.
        hidden = self._scope.hidden(area)
        pixels = self._capture.grab(area)
        for piece in {*hidden, *self._scope.hidden(area)}:
            pixels[piece.within(area)] = 96
        return pixels

    def cursor_at(self, point: Point) -> Rect | None:
        return self._capture.cursor_at(point)

    def take_damage(self) -> list[Rect] | None:
        return self._capture.take_damage()

    def wait_for_damage(self, timeout: float) -> None:
        self._capture.wait_for_damage(timeout)


def choose_displays(displays: list[Rect], rules: Rules) -> list[Rect]:
    if max(rules.only_display, default=0) > len(displays):
        raise Refused(
            "out_of_scope",
            f"The user confined you to display {max(rules.only_display)}, but there are only "
            f"{len(displays)}. Tell the user.",
        )
    return [displays[number - 1] for number in sorted(set(rules.only_display))] or displays


def _outside(subject: str) -> Refused:
    return Refused(
        "out_of_scope",
        f"{subject} outside what the user has confined you to. Use a window that you can see.",
    )
