"""What shows a label now, by the accessibility tree and by the pixels."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import copy
from functools import cached_property, partial
from typing import NamedTuple

from trueaim.aim.frames import Frame
from trueaim.aim.geometry import Point, Rect
from trueaim.aim.pixels import Sample
from trueaim.errors import Reason, Refused, Unsupported
from trueaim.loop import controls
from trueaim.loop.accessibility import Listed
from trueaim.loop.call import Call
from trueaim.loop.frame_store import FramePixels, StoredFrame
from trueaim.reading import matching
from trueaim.reading.reader import SURE, Phrase
from trueaim.system import Window
from trueaim.system.tree import Element, Tree

MOST_WINDOWS, MOST_HIT_TESTS = 6, 12
TITLE_BAR = 60
_NO_ANSWER = (
    Reason.UNSUPPORTED,
    Reason.NOT_RESPONDING,
    Reason.COVERED,
    Reason.FAILED,
    Reason.NO_WINDOW,
)


class Match(NamedTuple):
    text: str
    area: Rect
    point: Point
    sure: bool = True
    control: Element | None = None


def pictures(call: Call, areas: list[Rect]) -> list[Sample]:
    """In grey, and without the agent's host, where the label shows as part of the call."""
    session = call.session
    with session.in_foreground():
        found = [
            session.grey(area) for area in areas if area.overlaps(session.display_at(area.centre))
        ]
    for hidden in session.focus.host_areas():
        for picture in found:
            picture.crop(hidden).pixels[:] = 0
    return found


class Sight:
    """One look at some areas of the screen."""

    def __init__(self, call: Call, areas: list[Rect]) -> None:
        self._call, self._areas, self._menu = call, areas, False
        self._needs_words = False
        self._listings: dict[tuple[str, bool], list[tuple[Listed, Point]]] = {}
        self.pictures, self.time = pictures(call, areas), call.session.clock.now()

    def part(self, area: Rect, *, menu: bool = False) -> "Sight":
        """The same look at one window. `menu` says that it is a popup."""
        part = copy(self)
        part._areas, part._menu = [area], menu
        part.pictures = [one.crop(area) for one in self.pictures if one.area.overlaps(area)]
        return part

    def inside(self, area: Rect) -> "Sight":
        """For an area that is no window, and whose edge may run through words. It may be no more
        than a repainted toolbar, so an icon's name does not count there."""
        part = copy(self)
        part._areas, part._needs_words = [area], True
        return part

    def as_frame(self, frame: Frame) -> StoredFrame:
        session = self._call.session
        seen = next(picture for picture in self.pictures if picture.area == frame.region)
        pointer, focus = session.driver.position(), session.focus
        pixels = FramePixels(seen.area, seen)
        windows = focus.current, focus.title(), focus.windows
        return StoredFrame(frame, self.time, pixels, pointer, *windows)

    def phrases_in(self, areas: list[Rect]) -> list[Phrase]:
        read = partial(self._call.reader.phrases, within=areas)
        return [phrase for picture in self.pictures for phrase in read(picture)]

    def elements_in(self, region: Rect) -> list[Element]:
        """Also those that it only touches."""
        return [one.element for one, _ in self._listed() if one.element.area.overlaps(region)]

    def phrases(self, label: str | None = None, *, thorough: bool = False) -> list[Phrase]:
        """Those that could be the label, or all."""
        letters = len(label) if label else None
        read = partial(self._call.reader.phrases, within=self._areas, thorough=thorough)
        return [phrase for picture in self.pictures for phrase in read(picture, letters)]

    def matches(self, label: str, *, thorough: bool = False) -> list[Match]:
        """What has this text and no more, and any doubtful reading that may be it."""
        named = self._named(label)
        if named and self._menu:
            return named
        seen = in_phrases(self.phrases(label, thorough=thorough), label)
        if thorough and not (named or seen):
            bare = (p._replace(text=matching.without_remark(p.text)) for p in self.phrases())
            seen = in_phrases(list(bare), label)
        # The middle of a control may be off its words, as with a link that wraps.
        worded, blank = set(), list(named)
        for index, match in enumerate(named):
            if words := next((one for one in seen if match.area.holds(one.point)), None):
                named[index] = match._replace(point=words.point)
                worded.add(match.control and match.control.role)
                blank.remove(match)
        # A row may give its name to each of its cells.
        rows = {(match.area.y, match.area.height) for match in named if match not in blank}
        named = [m for m in named if m not in blank or (m.area.y, m.area.height) not in rows]
        # An icon that has the name gives way to another kind of control that shows the words.
        if worded or self._needs_words:
            named = [match for match in named if (match.control and match.control.role) in worded]
        seen = [one for one in seen if not any(match.area.holds(one.point) for match in named)]
        seen = [one for one in seen if one.sure or not self._is_described(one)]
        if named:
            seen = [one for one in seen if not self._is_plain_text(one)]
        return named + ([one for one in seen if not self._is_title(one)] or seen * (not named))

    def mentions(self, words: str) -> list[Rect]:
        """Where the words stand alone or, failing that, among others."""
        if alone := [match.area for match in self.matches(words) if match.sure]:
            return alone
        found = [p.area for p in self.phrases() if matching.contains(p.text, words)]
        elements = (listed.element for listed, _ in self.controls)
        return found or [e.area for e in elements if matching.contains(e.name, words)]

    @cached_property
    def windows(self) -> list[Window]:
        session = self._call.session
        with suppress(Unsupported):
            shown = (window for window in session.confinement.windows() if not window.minimised)
            return [window for window in shown if not session.focus.is_host(window.id)]
        return []

    @property
    def controls(self) -> list[tuple[Listed, Point]]:
        return [one for one in self._listed() if any(area.holds(one[1]) for area in self._areas)]

    def _listed(self) -> list[tuple[Listed, Point]]:
        session = self._call.session
        if not session.backend.open_tree:
            return []
        system = session.backend.system
        if self._menu:
            popup = system.at(self._areas[0].centre)
            windows = [window for window in self.windows if popup and window.pid == popup.pid][:1]
        else:
            windows = [w for w in self.windows if any(map(self._overlaps, system.exposed(w.id)))]
        found = []
        for window in windows[:MOST_WINDOWS]:
            if (key := (window.id, self._menu)) not in self._listings:
                self._listings[key] = []
                with _if_described():
                    self._listings[key] = controls.reachable(
                        self._call, window, menus_only=self._menu
                    )[0]
            found += self._listings[key]
        return found

    def texts(self, area: Rect) -> list[Element]:
        """The plain words that the topmost window there describes."""
        top = self._call.session.backend.system.window_at(area.centre)
        if window := next((window for window in self.windows if window.id == top), None):
            with _if_described():
                return self._call.session.accessibility.ask(lambda tree: tree.texts(window, area))
        return []

    def overlaid(self, match: Match) -> bool:
        """Whether a press there would go to a page's backdrop or toast."""
        top = self._call.session.backend.system.window_at(match.point) if self.windows else None
        if window := next((window for window in self.windows if window.id == top), None):
            with _if_described():
                return controls.overlaid(self._call, window, [match.point], match.control)
        return False

    def _overlaps(self, part: Rect) -> bool:
        return any(map(part.overlaps, self._areas))

    def _named(self, label: str) -> list[Match]:
        found = [one for one in self.controls if matching.is_named(one[0].element.name, label)]
        if 1 < len(found) <= MOST_HIT_TESTS:
            # An application may describe controls that it does not draw.
            with _if_described():
                found = self._call.session.accessibility.ask(partial(_under_their_points, found))
        # A cell and the link in it are one target. The innermost is the surest to act.
        kept: list[Match] = []
        for listed, point in sorted(found, key=lambda one: one[0].element.area.area):
            element = listed.element
            if not any(element.area.holds(match.point) for match in kept):
                kept.append(Match(element.name, element.area, point, True, element))
        return kept

    def _is_described(self, match: Match) -> bool:
        elements = (listed.element for listed, _ in self._listed())
        return any(
            e.area.holds(match.point) and matching.likeness(e.name, match.text) > matching.ALIKE
            for e in elements
        )

    def _is_plain_text(self, match: Match) -> bool:
        """A heading, or a field's label or value, gives way to a control of the same name."""
        fields = (one.element for one, _ in self.controls if "editable" in one.element.states)
        if any(field.area.holds(match.point) for field in fields):
            return True
        within = (one.element for one, _ in self.controls if one.element.area.holds(match.point))
        if any(element.role in ("button", "link", "menu item") for element in within):
            return False
        return any(matching.contains(text.name, match.text) for text in self.texts(match.area))

    def _is_title(self, match: Match) -> bool:
        """A dialog often has the name of its main button."""
        titled = (w.area for w in self.windows if matching.reads_as(match.text, w.title))
        return any(bar.holds(match.point) for area in titled for bar in _title_bars(area))


def _title_bars(window: Rect) -> tuple[Rect, Rect]:
    """Where the window manager draws a title, and where the application does."""
    above = Rect(window.x, window.y - TITLE_BAR, window.width, TITLE_BAR)
    return above, Rect(window.centre.x - TITLE_BAR // 2, window.y, TITLE_BAR, TITLE_BAR)


@contextmanager
def _if_described() -> Iterator[None]:
    """Where the tree gives no answer, the pixels will do."""
    try:
        yield
    except Refused as refusal:
        if refusal.reason not in _NO_ANSWER:
            raise


def in_phrases(phrases: list[Phrase], label: str) -> list[Match]:
    found = []
    for text, area, certainty in matching.with_wrapping(phrases):
        exact = matching.reads_as(text, label)
        if exact or (certainty < SURE and matching.may_be(text, label)):
            found.append(Match(text, area, area.centre, exact and certainty >= SURE))
    return found


def _under_their_points(
    found: list[tuple[Listed, Point]], tree: Tree
) -> list[tuple[Listed, Point]]:
    def is_there(listed: Listed, point: Point) -> bool:
        hit = tree.at(listed.layer, point)
        return not hit or hit.role != listed.element.role or hit.name == listed.element.name

    return [one for one in found if is_there(*one)] or found
