"""The recent frames, each with the pixels that it was drawn from."""

import secrets
from collections import OrderedDict
from dataclasses import dataclass, replace

from trueaim.aim.frames import Frame, Grid
from trueaim.aim.geometry import Point
from trueaim.aim.pixels import Sample
from trueaim.errors import Reason, Refused

LEAST_BYTES, MOST_BYTES = 26_000_000, 85_000_000
SCREENSHOTS = 12
"""The budget is room for this many of the largest frame, within those bounds."""
MOST_FRAMES = 200


@dataclass(frozen=True)
class StoredFrame:
    frame: Frame
    serial: int
    seen: Sample
    """Grey, at full resolution, with a margin round the frame."""
    pointer: Point | None


class FrameStore:
    def __init__(self) -> None:
        self._run = "".join(secrets.choice("bcdfghjkmnpqrstvwxyz") for _ in range(4))
        self._frames: OrderedDict[str, StoredFrame] = OrderedDict()
        self._retired_through = 0
        self.serial = 0
        self.current: str | None = None
        self.last_screenshot: str | None = None

    def next_id(self) -> str:
        return f"{self._run}{self.serial + 1}"

    def add(self, frame: Frame, seen: Sample, pointer: Point | None) -> None:
        self.serial += 1
        self._frames[frame.id] = StoredFrame(replace(frame, png=b""), self.serial, seen, pointer)
        self.current = frame.id
        if frame.kind in ("screenshot", "window"):
            self.last_screenshot = frame.id
        spare = [key for key in self._frames if key not in (frame.id, self.last_screenshot)]
        sizes = [stored.seen.pixels.nbytes for stored in self._frames.values()]
        size, budget = sum(sizes), min(MOST_BYTES, max(LEAST_BYTES, SCREENSHOTS * max(sizes)))
        while spare and (size > budget or len(self._frames) > MOST_FRAMES):
            size -= self._frames.pop(spare.pop(0)).seen.pixels.nbytes

    def retire(self) -> None:
        """The monitors changed, so no frame so far maps to the screen."""
        self._frames.clear()
        self._retired_through = self.serial

    def __contains__(self, frame_id: object) -> bool:
        return frame_id in self._frames

    def get(self, frame_id: str | None, grid: Grid) -> StoredFrame:
        if frame_id is None:
            raise Refused(
                Reason.NO_FRAME, "There is no frame to aim from. Take a screenshot first."
            )
        if frame_id not in self._frames:
            raise Refused(Reason.BAD_FRAME, f"{self._why_missing(frame_id)} Aim from this new one.")
        self._frames.move_to_end(frame_id)
        stored = self._frames[frame_id]
        return replace(stored, frame=replace(stored.frame, grid=grid))

    def earlier_fit(self, named: StoredFrame, x: float, y: float) -> Frame | None:
        """The latest frame before `named` that does hold this point."""
        earlier = sorted(self._frames.values(), key=lambda stored: -stored.serial)
        frames = (
            replace(e.frame, grid=named.frame.grid) for e in earlier if e.serial < named.serial
        )
        return next((frame for frame in frames if frame.holds(x, y)), None)

    def _why_missing(self, frame_id: str) -> str:
        number = frame_id.removeprefix(self._run)
        if number == frame_id or not number.isdecimal() or not 0 < int(number) <= self.serial:
            return "That frame id is unknown; it may be from another run."
        if int(number) <= self._retired_through:
            return f"Frame {frame_id} is from before the monitors changed."
        return f"Frame {frame_id} has expired."
