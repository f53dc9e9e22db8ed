"""Works out GNOME's windows from two accounts, each of which knows half. No I/O.

The shell tells where every surface lies, and in what order, but not whose it is. An application
tells its frames' titles and sizes, and which is active, but not where they are. Some tell nothing.

The small dialogs of such a silent program count as menus, and one kept on top is taken to have the
focus. A silent host is taken to own the window that had the focus when we connected.
"""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import NamedTuple

from trueaim.aim.geometry import Rect
from trueaim.platforms.shared.atspi_windows import SHADOW_ABOVE

WIDEST_SHADOWS = 140
SHELL = "shell"
"""What has the focus in the overview, and in the shell's own menus and dialogs."""


class Surface(NamedTuple):
    id: str
    box: Rect
    """With its shadow."""
    showing: bool


class Frame(NamedTuple):
    key: Hashable
    title: str
    app: str
    pid: int
    size: tuple[int, int]
    content: Rect
    """The part of it that is not shadow."""
    active: bool


class Account(NamedTuple):
    surfaces: list[Surface]
    """Topmost first."""
    frames: list[Frame]
    shell_has_keys: bool = False
    app_changed: bool = False
    """Whether another application may have taken the focus since the last account."""


@dataclass(frozen=True)
class Seen:
    surface: Surface
    content: Rect
    app: str
    title: str = ""
    pid: int | None = None
    owner: str | None = None
    """Of a menu or a tooltip, the window that it came from."""


class Scene:
    def __init__(self) -> None:
        self.seen: dict[str, Seen] = {}
        """Topmost first."""
        self.focused: str | None = None
        self._proven: dict[Hashable, str] = {}
        self._last_window: str | None = None

    def update(self, account: Account) -> None:
        frames, before = self._pair(account), self.seen
        active = next((name for name, frame in frames.items() if frame.active), None)
        # Without a change of application, what appears belongs to the one that has the focus.
        opener = None if account.app_changed else before.get(self._last_window or "")
        self.seen = {}
        for surface in account.surfaces:
            known = before.get(surface.id)
            if frame := frames.get(surface.id):
                content = _content(surface.box, frame)
                self.seen[surface.id] = Seen(surface, content, frame.app, frame.title, frame.pid)
            elif known:
                owner = known.owner if opener else None  # No menu outlives its window's focus.
                self.seen[surface.id] = replace(
                    known, surface=surface, content=surface.box, owner=owner
                )
            elif surface.showing or not before:
                self.seen[surface.id] = _newcomer(surface, opener)
        windows = (name for name, one in self.seen.items() if one.surface.showing and not one.owner)
        top = next(windows, None)
        self._proven |= {frames[active].key: active} if active and active == top else {}
        self._last_window = active or top
        self.focused = SHELL if account.shell_has_keys else self._last_window

    def attribute(self, window: str, pid: int) -> None:
        self.seen[window] = replace(self.seen[window], pid=pid)

    def _pair(self, account: Account) -> dict[str, Frame]:
        """A frame that was once active on the top surface keeps it. The rest go by size."""
        free = {surface.id: surface for surface in account.surfaces}
        self._proven = {key: name for key, name in self._proven.items() if name in free}
        paired = {self._proven[f.key]: f for f in account.frames if f.key in self._proven}
        taken = set(self._proven.values())
        waiting = [frame for frame in account.frames if frame.key not in self._proven]
        fits = {
            frame: [s for s in free.values() if s.id not in taken and _scale(s.box, frame)]
            for frame in waiting
        }
        top = next((s for s in free.values() if s.showing and not account.shell_has_keys), None)
        for frame in sorted(waiting, key=lambda frame: not frame.active):
            left = [surface for surface in fits[frame] if surface.id not in paired]
            if frame.active:
                left = [surface for surface in left if surface.showing][:1]
            else:
                if len(left) > 1 and left[0] is top:  # That one has the focus, and this has not.
                    del left[0]
                left = [surface for surface in left if surface.box.size == frame.size] or left
                rivals = (f for f in waiting if f != frame and f not in paired.values())
                if any(f.size == frame.size and f.pid != frame.pid for f in rivals):
                    continue
            if len(left) == 1:
                paired[left[0].id] = frame
        return paired


def _newcomer(surface: Surface, opener: Seen | None) -> Seen:
    if opener is None:
        return Seen(surface, surface.box, f"unknown {surface.id}")
    # One that describes its windows would have described this. With the rest, size must decide.
    small = 2 * surface.box.area < opener.surface.box.area
    owner = opener.surface.id if small or opener.title else None
    return Seen(surface, surface.box, opener.app, pid=opener.pid, owner=owner)


def _scale(box: Rect, frame: Frame) -> int | None:
    """The shell counts in pixels unless fractional scaling is on. None if the sizes disagree."""
    for scale in (1, 2, 3):
        across, down = box.width / scale - frame.size[0], box.height / scale - frame.size[1]
        if -2 <= min(across, down) <= max(across, down) <= WIDEST_SHADOWS:
            return scale if abs(across - down) <= WIDEST_SHADOWS / 3 else None
    return None


def _content(box: Rect, frame: Frame) -> Rect:
    if not (scale := _scale(box, frame)):
        return box  # It is being resized.
    across, down = box.width - scale * frame.size[0], box.height - scale * frame.size[1]
    inner = Rect(*(scale * number for number in frame.content))
    return inner.shift(box.x + across // 2, box.y + round(down * SHADOW_ABOVE))
