"""One action in progress: its session, and the result that is being put together."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

from trueaim.aim.frames import Frame
from trueaim.aim.geometry import Point
from trueaim.aim.pixels import Sample
from trueaim.loop.frame_store import StoredFrame
from trueaim.loop.guards.surprise import Surprise
from trueaim.loop.session import Session
from trueaim.protocol.actions import Action
from trueaim.protocol.messages import Result, View
from trueaim.reading.reader import Reader
from trueaim.verdict.judgement import Judgement

LONGEST_QUOTE = 80
Comparison = tuple[Sample, Sample, Point]
"""What a stale refusal rested on: the pixels then, the pixels now, and the target."""


class Opening(NamedTuple):
    time: float
    """When the action that opened a window ended."""
    source: str | None
    """The window that its input went to."""


@dataclass
class Call:
    session: Session
    view: View
    result: Result
    action: Action
    read_through: int
    """The serial of the latest frame that the caller has read, or is taken to have."""
    reader: Reader
    opened: dict[str, Opening]
    """The windows that our input has opened."""
    sighting: StoredFrame | None = None
    """The screen in which a label was found. It serves as a frame for this call alone."""
    judgement: Judgement | None = None
    surprise: Surprise | None = None
    began: float = 0.0
    quoted: bool = False
    in_list: bool = False
    """It is one step of a list, whose result will end with another frame."""
    compared: Comparison | None = None

    def say(self, *sentences: str) -> None:
        said = " ".join(filter(None, (self.result.text, *sentences)))
        self.result.text = said.replace("\n ", "\n")

    def quote(self, text: str, most: int = LONGEST_QUOTE) -> str:
        """The only way that an application's words enter a result. They cannot end their quotes."""
        self.quoted = True
        quoted = json.dumps(text[:most] + "…" * (len(text) > most), ensure_ascii=False)
        return "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in quoted)

    @property
    def current(self) -> str | None:
        """The id of the frame that coordinates refer to, unless a call names another."""
        frame_store = self.session.frame_store
        return frame_store.last_screenshot if self.view.anchored else frame_store.current

    @property
    def last_shown(self) -> Point:
        """The middle of what the model is looking at."""
        known = self.current in self.session.frame_store
        return (self.stored(None).frame.region if known else self.session.displays[0]).centre

    def stored(self, frame_id: str | None) -> StoredFrame:
        if self.sighting and self.sighting.frame.id == frame_id:
            return self.sighting
        return self.session.frame_store.get(frame_id or self.current, self.view.coordinates)

    def frame_showing(self, *points: Point) -> Frame | None:
        """The current frame if it shows these points, or else the last screenshot if that does."""
        frame_store = self.session.frame_store
        frames = (
            self.stored(i).frame
            for i in (self.current, frame_store.last_screenshot)
            if i in frame_store
        )
        return next((frame for frame in frames if all(map(frame.region.holds, points))), None)

    def place(self, point: Point) -> dict[str, Any]:
        """A screen point as facts that a program can aim from, if a frame shows it."""
        frame = self.frame_showing(point)
        return {"frame": frame.id, **frame.from_screen(point)._asdict()} if frame else {}

    def where(self, point: Point) -> str:
        """A screen point in words that the model can aim from."""
        return self.places([point])

    def places(self, points: list[Point]) -> str:
        """All in one frame's coordinates. Those that it does not show are left out."""
        if frame := self.frame_showing(*points) or self.frame_showing(points[0]):
            shown = (frame.from_screen(point) for point in points if frame.region.holds(point))
            plain = frame.id == self.current and (self.view.anchored or len(self.result.frames) < 2)
            words = ", ".join(dict.fromkeys(f"({x},{y})" for x, y in shown))
            return words + ("" if plain and not self.in_list else f" of {frame.id}")
        number = self.session.displays.index(self.session.display_at(points[0])) + 1
        return f"display {number}"

    @contextmanager
    def timing(self, name: str) -> Iterator[None]:
        began, spent = self.session.clock.now(), self.result.milliseconds
        yield
        spent[name] = round(spent.get(name, 0) + 1000 * (self.session.clock.now() - began), 2)
