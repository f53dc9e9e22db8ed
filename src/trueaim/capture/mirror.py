"""Keeps a mirror of the screen, and learns what moves while the model thinks."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from trueaim.aim import change
from trueaim.aim.geometry import Rect
from trueaim.aim.pixels import Pixels, Sample, Screen
from trueaim.capture import Capture
from trueaim.clock import SLICE_SECS, Clock
from trueaim.errors import Refused
from trueaim.verdict.history import Change, History
from trueaim.verdict.motion import Motion

IDLE_AFTER_SECS = 120.0
IDLE_CORE_SHARE = 0.05
SHORTEST_REST_SECS = 0.04


class Changes(NamedTuple):
    time: float
    moving: list[Rect]
    unexplained: list[Rect]


class Mirror:
    def __init__(self, capture: Capture, areas: list[Rect], clock: Clock) -> None:
        self._capture, self._areas, self._clock = capture, areas, clock
        self._planes: dict[Rect, Pixels] = {}
        self._shared: set[Rect] = set()
        self._blind_spots: Callable[[], list[Rect]] | None = None
        self._still_since = self._wanted_at = clock.now()
        self._lock = threading.RLock()
        self._wanted = threading.Event()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name="trueaim-mirror", daemon=True)
        self.motion, self.history = Motion(clock.now()), History(clock.now())
        self.unexplained: deque[tuple[float, Rect]] = deque(maxlen=256)
        """Changes other than known motion that came while no action was being judged."""

    def start(self) -> None:
        self._thread.start()

    def stay_awake(self) -> None:
        self._wanted_at = self._clock.now()
        self._wanted.set()

    def close(self) -> None:
        self._closed.set()
        self._wanted.set()
        with self._lock:
            self._planes = {}

    @contextmanager
    def in_foreground(self, blind_spots: Callable[[], list[Rect]] | None) -> Iterator[None]:
        """Pauses the mirror's thread, so that the caller looks. Blind spots report no change."""
        with self._lock:
            outer, self._blind_spots = self._blind_spots, blind_spots
            try:
                self.look(learn=True)
                yield
            finally:
                self._blind_spots = outer

    @property
    def live(self) -> Screen:
        """The mirror itself, which the next look overwrites."""
        return Screen(self._planes)

    def snapshot(self) -> Screen:
        """The mirror as it is now. A monitor is copied only when it next changes."""
        self._shared = set(self._planes)
        return Screen(dict(self._planes))

    def until(self, deadline: float, *, learn: bool) -> Changes:
        """Waits a moment for a redraw, but not past `deadline`, and looks."""
        self._clock.check()
        self._wait(max(0.0, min(deadline - self._clock.now(), SLICE_SECS)))
        return self.look(learn=learn)

    def pause(self, seconds: float) -> None:
        """In place of a sleep, so that what changes meanwhile is learned."""
        self.until(self._clock.now() + seconds, learn=True)

    def look(self, *, learn: bool, everywhere: bool = False) -> Changes:
        damage = self._capture.take_damage()
        now = self._clock.now()
        found: list[change.Patch] = []
        for area in self._areas:
            if area not in self._planes:
                self._planes[area] = self._capture.grab(area)
            elif damage is None or everywhere:
                found += self._update(area, area)
            elif inside := [box.clip(area) for box in damage if box.overlaps(area)]:
                # The margin lets a caret be told from its neighbours.
                found += self._update(area, Rect.hull(inside).grow(2).clip(area))
        moving, unexplained = self.motion.sort(found, self._still_since, now, learn=learn)
        self._still_since = now
        for patch in found:
            if learn or patch.caret or patch.box in moving:
                self.history.add(Change(now, patch.box, patch.caret is not None))
        if learn:
            self.unexplained.extend((now, box) for box in unexplained)
        return Changes(now, moving, unexplained)

    def learn_tick(self, box: Rect, when: float) -> None:
        """A change that came while an action was being judged, and proved not to be its effect."""
        self.motion.remember(box, when)
        self.history.add(Change(when, box, caret=False))

    def _update(self, monitor: Rect, dirty: Rect) -> list[change.Patch]:
        new = Sample(dirty, self._capture.grab(dirty))
        old = self.live.crop(dirty)
        spots = self._blind_spots() if self._blind_spots else []
        if blind := [box for box in spots if box.overlaps(dirty)]:
            old = Sample(dirty, old.pixels.copy())
            for box in blind:
                old.pixels[box.within(dirty)] = new.crop(box).pixels
        found = change.patches(old, new)
        if found or blind:
            if dirty == monitor:
                self._planes[monitor] = new.pixels
            else:
                if monitor in self._shared:
                    self._planes[monitor] = self._planes[monitor].copy()
                self._planes[monitor][dirty.within(monitor)] = new.pixels
            self._shared.discard(monitor)
        return found

    def _wait(self, timeout: float) -> None:
        began = self._clock.now()
        self._capture.wait_for_damage(timeout)
        if self._clock.now() - began > 0.002:
            self._still_since = self._clock.now()

    def _run(self) -> None:
        # If the screen goes away, the next action finds that out for itself and says so.
        with suppress(Refused):
            while True:
                began = time.thread_time()
                with self._lock:
                    if self._closed.is_set():
                        return
                    self.look(learn=True)
                cost = time.thread_time() - began
                self._closed.wait(max(SHORTEST_REST_SECS, cost / IDLE_CORE_SHARE))
                self._wanted.clear()
                if self._closed.is_set():
                    return
                if self._clock.now() - self._wanted_at > IDLE_AFTER_SECS:
                    self._wanted.wait()
                else:
                    self._wait(0.5)
