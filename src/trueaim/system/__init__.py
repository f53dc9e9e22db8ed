"""Windows, focus and the rest of the desktop. A platform overrides what it can do."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from subprocess import Popen
from typing import Any

from trueaim.aim.geometry import Point, Rect
from trueaim.errors import Unsupported
from trueaim.system.presence import Touches

NOWHERE = Rect(0, 0, 0, 0)
"""The area of a window whose place the platform does not tell."""
Meter = Callable[[], float]
"""The processor seconds that an application has used so far."""
TERMINALS = re.compile(
    r"term|onsole|ptyxis|tty\b|rxvt|tilix|powershell|\b(foot|cmd|pwsh|conhost)", re.I
)


@dataclass(frozen=True)
class Window:
    id: str
    title: str
    app: str
    pid: int | None
    area: Rect
    minimised: bool = False


@dataclass(frozen=True)
class Application:
    name: str
    aliases: tuple[str, ...]
    """Its other names: those of its file, its program and its windows."""
    start: Callable[[], Popen[bytes] | None]


class System:
    """What a platform cannot observe reads as unknown; what it cannot do raises `Unsupported`."""

    x_display: str | None = None
    """The X server that window ids belong to, if any."""
    touches: Touches[Any] | None = None
    """What is heard of a person's own mouse and keyboard, if anything."""
    can_mask = True
    """False if `layers` is too rough to hide one application from the view of another."""
    hides_work = False
    """Whether an application may be busy with no sign, so that a miss takes longer to tell."""
    own_devices = False
    """Whether our pointer and focus are separate from the person's."""

    def windows(self) -> list[Window]:
        """Application windows, topmost first."""
        raise Unsupported("This desktop does not list its windows. Use a screenshot.")

    def layers(self, within: Rect | None = None) -> list[Window]:
        """All that shows, topmost first, menus included. Any thread may call this and `at`.

        Given an area, it may leave out the windows that do not show there.
        """
        return [window for window in self.windows() if window.area.area and not window.minimised]

    def at(self, point: Point) -> Window | None:
        """The window or menu that a press here would reach."""
        return next((window for window in self.layers() if window.area.holds(point)), None)

    def window_ids(self) -> frozenset[str]:
        """Every call asks this and `window_at`, so a platform may have a quicker way."""
        with suppress(Unsupported):
            return frozenset(window.id for window in self.windows())
        return frozenset()

    def window_at(self, point: Point) -> str | None:
        with suppress(Unsupported):
            return window.id if (window := self.at(point)) else None
        return None

    def focused(self) -> str | None:
        """The id of the window that would receive keys."""
        return None

    def title(self, window: str) -> str:
        """Every picture asks, so a platform may have a quicker way."""
        with suppress(Unsupported):
            return next((one.title for one in self.windows() if one.id == window), "")
        return ""

    def in_terminal(self) -> bool:
        """Whether a terminal has the focus, where a password prompt shows no keys."""
        focused = self.focused()
        with suppress(Unsupported):
            return any(one.id == focused and TERMINALS.search(one.app) for one in self.windows())
        return False

    def tooltip(self) -> Rect | None:
        """Where a tooltip shows, if the platform marks it as one."""
        return None

    def cpu_meter(self, point: Point | None) -> Meter | None:
        """For the application at `point`, or else the focused one."""
        return None

    def slowness(self) -> float:
        """How many times longer than usual applications take to answer, for want of a processor."""
        return 1.0

    def focus(self, window: str) -> None:
        """Asks for the window to be raised and focused; that may take effect a little later."""
        raise Unsupported("This desktop does not let us focus a window. Click it instead.")

    def exposed(self, window: str) -> list[Rect]:
        """The parts of a window that nothing covers."""
        with suppress(Unsupported):
            for index, one in enumerate(layers := self.layers()):
                if one.id == window:
                    return uncovered([one.area], [other.area for other in layers[:index]])
        return []

    def persons_areas(self) -> list[Rect]:
        """Where a person may be working beside us, so that no change there is our effect."""
        return []

    def place(self, window: str, area: Rect) -> None:
        raise Unsupported("This desktop does not let us move windows. Drag the title bar instead.")

    def applications(self) -> list[Application]:
        """Those that the desktop's own menu would offer."""
        raise Unsupported("This desktop does not let us start applications. Use its own menu.")

    def clipboard(self) -> str:
        raise Unsupported("This desktop does not share its clipboard.")

    def set_clipboard(self, text: str) -> None:
        raise Unsupported("This desktop does not share its clipboard. Type the text instead.")

    def locked(self) -> bool:
        """Whether a lock screen, or a secure prompt, stands between us and the desktop."""
        return False

    def last_touch(self) -> float | None:
        """When a person last used a real mouse or keyboard, by `time.monotonic`."""
        return self.touches.last() if self.touches else None

    def on_hotkey(self, halt: Callable[[], object]) -> bool:
        """Has `halt` called when a person presses `halt.HOTKEY`. False if that cannot be heard."""
        if self.touches:
            self.touches.on_hotkey = halt
        return self.touches is not None


def uncovered(pieces: list[Rect], covers: list[Rect]) -> list[Rect]:
    for cover in covers:
        pieces = [rest for piece in pieces for rest in piece.minus(cover)]
    return pieces
