"""The recent frames, each with what the screen was like when it was made."""

import secrets
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any

from trueaim.aim.archive import Archive, Tile
from trueaim.aim.frames import Frame, Grid
from trueaim.aim.geometry import Point, Rect
from trueaim.aim.picture import Picture
from trueaim.aim.pixels import Sample
from trueaim.aim.tints import Tints
from trueaim.errors import Reason, Refused

MOST_FRAMES, MOST_IDS = 200, 5000
UNPACKED_FRAMES = 3
SWEEP_EVERY = 50
"""Frames between two sweeps for tiles that only expired frames had."""
ARCHIVE_BYTES = 12_000_000
_LETTERS = "bcdfghjkmnpqrstvwxyz"


@dataclass
class FramePixels:
    """A frame's grey pixels at full resolution, with the surroundings of its targets."""

    area: Rect
    whole: Sample | None
    tints: Tints | None = None
    tiles: Future[list[Tile]] | None = None


@dataclass(frozen=True)
class StoredFrame:
    frame: Frame
    time: float
    pixels: FramePixels
    pointer: Point | None
    focus: str | None
    title: str
    """Of the focused window."""
    windows: frozenset[str]
    asked_for: bool = True
    """It came from a look, and not with the result of an input."""
    serial: int = 0


class FrameStore:
    def __init__(self) -> None:
        self._frames: OrderedDict[str, StoredFrame] = OrderedDict()
        self._serials: dict[str, int] = {}
        self._unpacked: list[FramePixels] = []
        self._archive = Archive(ARCHIVE_BYTES)
        self._packer = ThreadPoolExecutor(1, "trueaim-frames")
        self._packing: Future[Any] | None = None
        self._retired_through = self._swept = 0
        self.serial = 0
        self.current: str | None = None
        self.last_screenshot: str | None = None

    def new_id(self) -> str:
        """Naming an id proves that its result was read, so none can be guessed from another."""
        name = secrets.choice(_LETTERS)
        while len(name) < 5 or name in self._serials:
            name += secrets.choice(_LETTERS + "23456789")
        self._serials[name] = self.serial = self.serial + 1
        if len(self._serials) > MOST_IDS:
            del self._serials[next(iter(self._serials))]
        return name

    def serial_of(self, frame_id: str | None) -> int:
        """Ids count up from 1 in the order that they were made. An unknown one is 0."""
        return self._serials.get(frame_id or "", 0)

    def add(self, stored: StoredFrame) -> None:
        frame = replace(stored.frame, picture=Picture())
        self.current = frame.id
        if frame.kind in ("screenshot", "window"):
            self.last_screenshot = frame.id
        self._keep(replace(stored, frame=frame))
        self._unpacked.append(stored.pixels)

    def pack(self) -> None:
        """Starts compressing the older frames, which a thread does while the model thinks."""
        anchor = self._frames.get(self.last_screenshot or "")
        for pixels in self._unpacked[:-UNPACKED_FRAMES]:
            if pixels.whole and not (anchor and pixels is anchor.pixels):
                self._await_packing()
                self._packing = pixels.tiles = self._packer.submit(self._archive.put, pixels.whole)
                pixels.whole = None
        self._unpacked = [pixels for pixels in self._unpacked if pixels.whole]
        if self.serial >= self._swept + SWEEP_EVERY:
            self._swept = self.serial
            kept = [stored.pixels.tiles for stored in self._frames.values()]
            self._await_packing()
            live = (tiles.result() for tiles in kept if tiles)
            self._packing = self._packer.submit(self._archive.keep_only, live)

    def seen(
        self, stored: StoredFrame, grab: Callable[[Rect], Sample]
    ) -> tuple[Sample, list[Rect]]:
        """The frame's pixels, and the areas of them that are lost. `grab` gives today's."""
        pixels = stored.pixels
        if pixels.whole:
            return pixels.whole, []
        assert pixels.tiles
        self._await_packing()
        return self._archive.get(pixels.tiles.result(), grab(pixels.area))

    def rename(self, frame_id: str | None) -> str:
        """A new id for this frame, or for no picture if there is no such frame."""
        name = self.new_id()
        if stored := self._frames.get(frame_id or ""):
            self._keep(replace(stored, frame=replace(stored.frame, id=name)))
        return name

    def retire(self) -> None:
        """The monitors changed, so no frame so far maps to the screen."""
        self._frames.clear()
        self._unpacked.clear()
        self._retired_through = self.serial

    @property
    def retired(self) -> bool:
        return self._retired_through > 0

    def __contains__(self, frame_id: object) -> bool:
        return frame_id in self._frames

    def __len__(self) -> int:
        return len(self._frames)

    def get(self, frame_id: str | None, grid: Grid) -> StoredFrame:
        if frame_id is None:
            raise Refused(
                Reason.NO_FRAME, "There is no frame to aim from. Take a screenshot first."
            )
        if frame_id not in self._frames:
            raise self.missing(frame_id)
        self._frames.move_to_end(frame_id)
        stored = self._frames[frame_id]
        return replace(stored, frame=replace(stored.frame, grid=grid))

    def missing(self, frame_id: str) -> Refused:
        serial, why = self.serial_of(frame_id), f"Frame {frame_id} has expired."
        if not serial:
            why = "That frame id is unknown; it may be from another run."
        elif serial <= self._retired_through:
            why = f"Frame {frame_id} is from before the monitors changed."
        return Refused(Reason.BAD_FRAME, f"{why} Go on from this new one.")

    def up_to(self, serial: int) -> list[StoredFrame]:
        """The frames with that serial or an earlier one, the newest picture first."""
        frames = (stored for stored in self._frames.values() if stored.serial <= serial)
        return sorted(frames, key=lambda stored: (-stored.time, -stored.serial))

    def earlier_fit(self, named: StoredFrame, x: float, y: float) -> Frame | None:
        """The latest frame before `named` that does hold this point."""
        frames = (replace(s.frame, grid=named.frame.grid) for s in self.up_to(named.serial - 1))
        return next((frame for frame in frames if frame.holds(x, y)), None)

    def _keep(self, stored: StoredFrame) -> None:
        self._frames[stored.frame.id] = replace(stored, serial=self.serial_of(stored.frame.id))
        if len(self._frames) > MOST_FRAMES:
            in_use = self.current, self.last_screenshot
            del self._frames[next(name for name in self._frames if name not in in_use)]

    def _await_packing(self) -> None:
        if self._packing:
            self._packing.result()
