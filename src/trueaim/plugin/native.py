"""What the vendors' own computer tools have in common.

Their calls name no frame: coordinates refer to the last screenshot that the model was sent, which
is the `anchor`. Every aimed action names it, so that a target is checked against what the model
saw, and never against a later picture that did not reach it. For the same reason a screenshot is
taken only on request: one that came with an action would reach the model after the rest of its
batch had run.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from threading import Event
from typing import Annotated, Any, Literal, NamedTuple, TypedDict

from pydantic import Field, ValidationError, validate_call

from trueaim.aim.frames import Frame
from trueaim.aim.geometry import Point
from trueaim.errors import BadInput, Reason, Refused
from trueaim.loop.desktop import Desktop
from trueaim.plugin.content import joined, picture, refusal
from trueaim.plugin.instructions import native_instructions
from trueaim.plugin.tools import Arguments, offered, read
from trueaim.protocol.actions import ACTIONS, Action, Writes, Zoom, explain
from trueaim.protocol.arguments import Coordinate, Numeric
from trueaim.protocol.messages import Request, Result
from trueaim.protocol.schemas import schema

Step = tuple[str, dict[str, Any]]
"""One of our actions, with its arguments."""
Pair = tuple[Coordinate, Coordinate]
Pixels = Annotated[float, Field(ge=-10_000, le=10_000), Numeric]

NOTCH_PIXELS = 100
"""A guess, since applications differ. The result says how far the view really moved."""
ZOOM = Zoom.tool or ""
_CLOSE_UPS = ("click", "drag", "button", "move", "type")
_HELD_BACK = (
    "Not done: the pointer action before it was refused. Click again, or take a screenshot."
)


class Settings(TypedDict, total=False):
    """The keywords of `Native` that an adapter takes from its user."""

    display: int
    close_ups: bool
    actions: Collection[str] | None


class Function(NamedTuple):
    """One of a vendor's functions."""

    action: str
    """The action that it needs to be offered."""
    steps: Callable[..., list[Step]]


def function(action: str, steps: Callable[..., list[Step]]) -> Function:
    """The signature of `steps` is enforced: a misspelt position must not press in place."""
    return Function(action, validate_call(config={"defer_build": True})(steps))


def notches(pixels: float) -> int:
    return max(1, round(abs(pixels) / NOTCH_PIXELS))


def screenshot() -> list[Step]:
    return [("screenshot", {})]


def zoom(x: Coordinate, y: Coordinate, width: Coordinate, height: Coordinate) -> list[Step]:
    return [("zoom", {"x": x, "y": y, "width": width, "height": height})]


def drag(start: Pair, end: Pair, **more: Any) -> list[Step]:
    ends = zip(("start_x", "start_y", "end_x", "end_y"), (*start, *end), strict=True)
    return [("drag", dict(ends) | more)]


def zoom_definition() -> dict[str, Any]:
    """A function tool, for vendors whose own tool cannot zoom."""
    properties = {name: schema(Zoom)["properties"][name] for name in ("x", "y", "width", "height")}
    return {
        "name": ZOOM,
        "description": "Magnify a region of the last screenshot up to 4x. x and y are its top left "
        "corner. Afterwards, keep using the full screenshot's coordinates.",
        "parameters": {"type": "object", "properties": properties, "required": list(properties)},
    }


class Native:
    """Runs a vendor's functions on one display. `actions` limits what may be done."""

    def __init__(
        self,
        desktop: Desktop,
        functions: Mapping[str, Function],
        *,
        longest_edge: int | None = None,
        grid: Literal["pixels", "1000"] = "pixels",
        display: int = 1,
        close_ups: bool = True,
        actions: Collection[str] | None = None,
    ) -> None:
        self._desktop, self._display, self._close_ups = desktop, display, close_ups
        allowed = {"screenshot", *offered(actions)}
        self.functions = {name: f for name, f in functions.items() if f.action in allowed}
        self.withheld = [name for name in functions if name not in self.functions]
        zooms = any(f.action == "zoom" for f in self.functions.values())
        self.instructions = native_instructions(zoom=zooms)
        edge = desktop.view.max_edge
        settings = {"coordinates": grid, "anchored": True}
        capped = {"max_edge": min(edge, longest_edge)} if edge and longest_edge else {}
        self.view = desktop.view.model_copy(update=settings | capped)
        self.anchor: Frame | None = None
        self._missed = False

    def call(self, name: object, arguments: Arguments, cancel: Event | None = None) -> Result:
        """Runs one of the vendor's calls. Pass any screenshot that is sent on to `show`."""
        try:
            steps = self._translate(name, arguments)
        except Refused as error:
            return refusal(error.reason, error.message)
        results: list[Result] = []
        for action, given in steps:
            refused = any(result.refusal for result in results)
            # Keys that were held for the refused step are still let up.
            if not refused or (action == "key" and given["state"] == "up"):
                results.append(self._perform(action, given, cancel))
        return joined(results, next((r for r in results if r.refusal), results[-1]))

    def call_alone(self, name: object, arguments: Arguments) -> Result:
        """For a caller that cannot tell where a batch ends, and so cannot stop one.

        Keys that follow a refused click may have been planned with it, and would go to the wrong
        place. They are held back until some other call succeeds.
        """
        if self._missed and self._writes(name) == "keyboard":
            return refusal(Reason.SKIPPED, _HELD_BACK)
        return self.note(name, self.call(name, arguments))

    def note(self, name: object, result: Result) -> Result:
        """Tells `call_alone` how a call ended, even one that was refused before it got here."""
        self._missed = bool(result.refusal) and (self._missed or self._writes(name) == "pointer")
        return result

    def look(self, *, aside: bool = False) -> Result:
        where = {"display": self._display}
        request = Request(action="screenshot", arguments=where, view=self.view, aside=aside)
        return self._desktop.send(request)

    def first_look(self) -> Frame:
        """A screenshot for the first message. Raises `Refused` if the desktop cannot be seen."""
        result = self.look()
        self.show(result.frames)
        return picture(result)

    def show(self, frames: Iterable[Frame]) -> None:
        """Notes that these are on their way to the model."""
        for frame in frames:
            if frame.kind == "screenshot":
                self.anchor = frame

    def _writes(self, name: object) -> Writes | None:
        known = self.functions.get(name) if isinstance(name, str) else None
        return ACTIONS[known.action].writes if known else None

    def _translate(self, name: object, arguments: Arguments) -> list[Step]:
        if not isinstance(name, str) or name not in self.functions:
            known = ", ".join(self.functions)
            raise BadInput(f"That action is not available. Use one of: {known}.")
        given = {key: value for key, value in read(arguments).items() if value is not None}
        try:
            return self.functions[name].steps(**given)
        except ValidationError as error:
            raise BadInput(explain(error, Action)) from None

    def _perform(self, action: str, given: dict[str, Any], cancel: Event | None) -> Result:
        if action == "screenshot":
            return self.look()
        fields, arguments = ACTIONS[action].model_fields, dict(given)
        if "frame" in fields and self.anchor:
            arguments["frame"] = self.anchor.id
        if "show" in fields:
            arguments["show"] = "close-up" if self._close_ups and action in _CLOSE_UPS else "none"
        result = self._desktop.perform(action, arguments, view=self.view, cancel=cancel)
        # Thousandths need no picture to give them a scale, so the first action may be a click.
        if result.refusal == Reason.NO_FRAME and self.view.coordinates == "1000":
            self.show(self.look().frames)
            result = self._desktop.perform(action, arguments, view=self.view, cancel=cancel)
        return result.model_copy(update={"frames": [self._placed(f) for f in result.frames]})

    def _placed(self, frame: Frame) -> Frame:
        """Says where a magnified picture lies, since the model must aim in the screenshot."""
        left, top, width, height = frame.region
        if frame.kind == "screenshot" or not self.anchor:
            return frame
        if not self.anchor.region.covers(frame.region):
            return frame
        x0, y0 = self.anchor.from_screen(Point(left, top))
        x1, y1 = self.anchor.from_screen(Point(left + width - 1, top + height - 1))
        return replace(frame, caption=f"{frame.caption} This shows ({x0},{y0}) to ({x1},{y1}).")
