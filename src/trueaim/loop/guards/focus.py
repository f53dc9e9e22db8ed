"""Notices windows and focus changes that are not ours, and keeps keys from the agent's host."""

from collections.abc import Callable
from contextlib import suppress

import psutil

from trueaim.aim.geometry import Rect
from trueaim.clock import Clock
from trueaim.errors import Reason, Refused, Unsupported
from trueaim.system import System, Window
from trueaim.system.host import Host

RETURN_SECS = 1.0
TOOK_FOCUS = "another window has taken the keyboard focus"
OPENED = "another window has opened"


class Focus:
    def __init__(self, system: System, clock: Clock) -> None:
        self._system, self._clock = system, clock
        self._host = Host(system.x_display)
        self._known: dict[str, Window | None] = {}
        self._hosts: set[str] | None = None
        self._noted = False
        self.windows: frozenset[str] = frozenset()
        self.current: str | None = None
        """The windows and the focus, as of the last `update`."""
        self.expected: str | None = None
        """Where keys are meant to go. The host may hold the focus only to approve them."""
        self._before: str | None = None

    @property
    def latest(self) -> str | None:
        """The last window that keys were meant for. Between two, none has the focus."""
        return self.expected or self._before

    def answer_to(self, caller: int) -> None:
        """A background loop outlives its ancestors, and may be called from several terminals."""
        with suppress(psutil.Error):
            self._host, self._hosts = Host(self._system.x_display, caller), None
        if self.is_host(self.expected):
            self.expected = None

    def update(
        self, ours: Callable[[str | None], bool] = lambda _: False, *, only_ours: bool = False
    ) -> str | None:
        """Says what has changed since the last update, other than for windows that are `ours`.

        With `only_ours`, anything else is left for the next update to find.
        """
        windows, focus = self._system.window_ids(), self._system.focused()
        opened = [window for window in windows - self.windows if not self.is_host(window)]
        moved = focus != self.expected and not self.is_host(focus)
        # A dialog that has closed hands the focus back to its application a moment later.
        closed = self.expected not in self.windows and focus in self.windows
        returned = closed and self.related(focus, self.latest)
        news = None
        if self._noted and moved and not (ours(focus) or returned):
            news = TOOK_FOCUS
        elif self._noted and not all(map(ours, opened)):
            news = OPENED
        if news and only_ours:
            return None
        if moved:
            self._before, self.expected = self.latest, focus
        self.windows, self.current, self._noted = windows, focus, True
        return news

    def title(self) -> str:
        """Of the focused window, as it is now."""
        return self._system.title(self.current) if self.current else ""

    def related(self, first: str | None, second: str | None) -> bool:
        """Whether two windows belong to one application."""
        one, other = self.describe(first), self.describe(second)
        if not (one and other):
            return first == second
        return one.pid == other.pid if one.pid and other.pid else one.app == other.app

    def claim(self) -> bool:
        """Makes sure that keys would not reach the host. True if the focus was taken back."""
        if not self.is_host(self._system.focused()):
            return False
        if self.expected:
            self._system.focus(self.expected)
            if self._clock.wait_for(lambda: self._system.focused() == self.expected, RETURN_SECS):
                return True
        raise Refused(
            Reason.HOST_FOCUSED,
            "The keyboard focus is in the program that runs this agent, where keys are never "
            "sent. Click the window that you want first.",
        )

    def note(self) -> None:
        """We have given a window the focus, in the middle of an action."""
        self.update(lambda _: True)

    def check(self) -> None:
        """For the middle of typing, when nobody is approving anything."""
        if self._system.focused() != self.expected:
            raise Refused(Reason.FOCUS_MOVED, "Another window took the keyboard focus.")

    def is_host(self, window: str | None) -> bool:
        self.describe(window)
        return window in (self._hosts or ())

    def host_areas(self) -> list[Rect]:
        """Where the host shows, and in the background the person's windows too."""
        self.describe(None)
        hosts = (area for window in self._hosts or () for area in self._system.exposed(window))
        return [*hosts, *self._system.persons_areas()]

    def host_output(self) -> Callable[[], list[Rect]] | None:
        """Tells where the host has shown all along. A dialog that opens over it is left out."""
        at_first = self.host_areas()
        if not at_first:
            return None
        return lambda: [old.clip(new) for new in self.host_areas() for old in at_first]

    def describe(self, window: str | None) -> Window | None:
        """Listing windows is slow, so it is done again only for one that is new to us."""
        if self._hosts is None or (window and window not in self._known):
            listed: list[Window] = []
            with suppress(Unsupported):
                listed = self._system.windows()
            # One that has just closed is still needed, to tell whose it was.
            recent = dict(list(self._known.items())[-200:])
            self._known = {window or "": None} | recent | {one.id: one for one in listed}
            self._hosts = self._host.among(listed)
        return self._known.get(window or "")
