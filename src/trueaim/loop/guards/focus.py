"""Keys go to the window that the model last saw focused, and never to the agent's own host."""

from collections.abc import Callable
from contextlib import suppress

import psutil

from trueaim.aim.geometry import Rect
from trueaim.clock import Clock
from trueaim.errors import Reason, Refused, Unsupported
from trueaim.system import System
from trueaim.system.host import Host

RETURN_SECS = 1.0


class Focus:
    def __init__(self, system: System, clock: Clock) -> None:
        self._system, self._clock = system, clock
        self._host = Host(system.x_display)
        self._is_host: dict[str, bool] | None = None
        self._noted = False
        self.expected: str | None = None

    def answer_to(self, caller: int) -> None:
        """A background loop outlives its ancestors, and may be called from several terminals."""
        with suppress(psutil.Error):
            self._host, self._is_host = Host(self._system.x_display, caller), None
        if self.is_host(self.expected):
            self.expected = None

    def note(self) -> None:
        """The model has looked or acted. The host may hold the focus only to approve that."""
        window = self._system.focused()
        if not self.is_host(window):
            self.expected, self._noted = window, True

    def claim(self) -> bool:
        """Makes sure that keys would reach the expected window. True if it had to be refocused."""
        window = self._system.focused()
        if self.is_host(window):
            self._take_back()
            return True
        if not self._noted:
            self.note()
        elif window != self.expected:
            raise Refused(
                Reason.FOCUS_MOVED,
                "Another window has taken the keyboard focus since your last look. "
                "Check this frame, and click the field that you want.",
            )
        return False

    def check(self) -> None:
        """As `claim`, in the middle of typing, when nobody is approving anything."""
        if self._system.focused() != self.expected:
            raise Refused(Reason.FOCUS_MOVED, "Another window took the keyboard focus.")

    def is_host(self, window: str | None) -> bool:
        return window is not None and self._windows(window).get(window, False)

    def host_areas(self) -> list[Rect]:
        hosts = (window for window, is_host in self._windows().items() if is_host)
        return [area for window in hosts for area in self._system.exposed(window)]

    def host_output(self) -> Callable[[], list[Rect]] | None:
        """Tells where the host has shown all along. A dialog that opens over it is left out."""
        at_first = self.host_areas()
        if not at_first:
            return None
        return lambda: [old.clip(new) for new in self.host_areas() for old in at_first]

    def _windows(self, including: str | None = None) -> dict[str, bool]:
        """Listing windows is slow, so it is done again only for one that is new to us."""
        if self._is_host is None or (including and including not in self._is_host):
            self._is_host = {including: False} if including else {}
            with suppress(Unsupported):
                windows = self._system.windows()
                hosts = self._host.among(windows)
                self._is_host |= {window.id: window.id in hosts for window in windows}
        return self._is_host

    def _take_back(self) -> None:
        if self.expected:
            self._system.focus(self.expected)
            if self._clock.wait_for(lambda: self._system.focused() == self.expected, RETURN_SECS):
                return
        raise Refused(
            Reason.HOST_FOCUSED,
            "The keyboard focus is in the program that runs this agent, where keys are never "
            "sent. Click the window that you want first.",
        )
