"""Every action, defined once. Tool schemas, command-line verbs, policy and traces come from here.

A class's docstring is what the model reads about its tool.
"""

from collections.abc import Callable, Mapping
from functools import cache, cached_property
from typing import Annotated, Any, ClassVar, Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic.fields import FieldInfo

from trueaim.errors import BadInput
from trueaim.input.keys import parse_chord
from trueaim.protocol.arguments import (
    LIST_SECS,
    AnyCase,
    Button,
    Chord,
    ClipboardText,
    Coordinate,
    Count,
    Direction,
    FrameId,
    Label,
    Length,
    Modifiers,
    Numeric,
    Seconds,
    Show,
    State,
    StepList,
    Text,
    Value,
    WindowId,
    check_point,
)

Writes = Literal["nothing", "window", "pointer", "clipboard", "launch", "keyboard"]
"""From the least power to the most."""
Progress = Callable[[int, int], None]
"""Is told, after each step of a list, how many are over and how many there are."""
MOST_LOOKS = 2


class Action(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, defer_build=True, serialize_by_alias=True
    )

    name: ClassVar[str]
    """The verb on the command line, and the method of `Desktop`."""
    tool: ClassVar[str | None]
    """The tool's name, or None for an action that only vendors' native tools need."""
    writes: ClassVar[Writes]
    """The most that it can change. An action that says "nothing" cannot send input."""
    unlisted: ClassVar[tuple[str, ...]] = ()
    """Arguments left out of the tool's schema."""
    may_be_empty: ClassVar[tuple[str, ...]] = ()
    """Optional arguments for which an empty string is a value, and not a way to leave them out."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if getattr(cls, "writes", None) not in get_args(Writes):
            raise TypeError(f"{cls.__name__} must say what it writes, for the safety rules.")

    @classmethod
    def arguments(cls) -> dict[str, FieldInfo]:
        """By the names that callers give them."""
        return _arguments(cls)

    @property
    def effect(self) -> Writes:
        """What this call changes, which is what the safety rules go by."""
        return self.writes

    @property
    def parts(self) -> tuple["Action", ...]:
        """The single actions that it is made of."""
        return (self,)

    @property
    def aims_by_frame(self) -> bool:
        """Whether a stale frame would be found out, by a look at its target there."""
        return self.effect not in ("keyboard", "launch")

    @property
    def picks_a_window(self) -> bool:
        """Whether it starts by giving the focus to a window that it names. A click may not."""
        return isinstance(self.parts[0], Launch | WindowSet)

    @property
    def points(self) -> tuple[tuple[float, float], ...]:
        """The places in its frame that it names."""
        x, y = getattr(self, "x", None), getattr(self, "y", None)
        return () if x is None or y is None else ((x, y),)

    @property
    def only_lets_go(self) -> bool:
        """A refusal of such a call would leave something held down."""
        return False

    @property
    def rests_on_a_frame(self) -> bool:
        """Whether it is input that may do harm if the screen is not as its author thinks."""
        return self.effect not in ("nothing", "clipboard")

    @property
    def named_frame(self) -> str | None:
        return getattr(self, "frame", None)


class Screenshot(Action):
    """Look at one whole monitor, or one window. Start here, and come back here when lost."""

    name, tool, writes = "screenshot", "computer_screenshot", "nothing"
    display: Annotated[Count | None, Field(description="Monitor number; 1 is the main one")] = None
    window: Annotated[WindowId | None, Field(description="Its id, title or application")] = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        # A host that fills in every argument sends the main display with any window.
        if self.display not in (None, 1) and self.window:
            raise ValueError("give display or window, not both")
        return self


class Regional(Action):
    """Looks at a region of a frame."""

    writes = "nothing"
    x: Coordinate
    y: Coordinate
    width: Length
    height: Length
    frame: FrameId | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        check_point(self.x, self.y)
        check_point(self.width, self.height, "width and height")
        return self


class Zoom(Regional):
    """Magnify a region up to 4x, captured afresh. x and y are its top left corner. Do this before
    clicking anything small, then click in the zoom's own coordinates."""

    name, tool = "zoom", "computer_zoom"


class Aimed(Action):
    """Acts at a point of a frame or, given none, where the pointer is."""

    writes = "pointer"
    x: Coordinate | None = None
    y: Coordinate | None = None
    frame: FrameId | None = None
    show: Show = "auto"

    @model_validator(mode="after")
    def _check(self) -> Self:
        check_point(self.x, self.y)
        return self


class Labelled(Aimed):
    """May name its target by its words, in place of a point."""

    label: Annotated[Label | None, Field(description="Its whole text, in place of x and y")] = None
    near: Annotated[Label | None, Field(description="Text that tells it from its twins")] = None

    @model_validator(mode="after")
    def _check_label(self) -> Self:
        if self.near and not self.label:
            raise ValueError("near needs a label")
        # A host that fills in every argument sends zeros.
        if self.label and (self.x or self.y):
            raise ValueError("give x and y, or label, not both")
        return self

    @property
    def aims_by_frame(self) -> bool:
        return self.label is None

    @property
    def points(self) -> tuple[tuple[float, float], ...]:
        return () if self.label else super().points


class Move(Labelled):
    """Move the pointer without pressing, to hover or to check an aim."""

    name, tool = "move", "computer_mouse_move"

    @model_validator(mode="after")
    def _check_aim(self) -> Self:
        if self.x is None and not self.label:
            raise ValueError("give x and y, or label")
        return self


class Click(Labelled):
    """Click a point or a label, and get a verdict: changed, unchanged or uncertain. A label may be
    in a menu or dialog that you have not seen. Given neither, presses where the pointer is."""

    name, tool = "click", "computer_mouse_click"
    button: Button = "left"
    count: Annotated[int, Field(ge=1, le=3, description="2 is a double-click"), Numeric] = 1
    modifiers: Modifiers = ()
    target: Annotated[str | None, Field(max_length=300, description="What you mean to hit")] = None


class MouseButton(Aimed):
    """Hold a mouse button down or let it up, for gestures that a drag cannot make."""

    name, tool = "button", "computer_mouse_button"
    state: State
    button: Button = "left"

    @property
    def only_lets_go(self) -> bool:
        return self.state == "up" and self.x is None

    @property
    def rests_on_a_frame(self) -> bool:
        return self.state == "down"


class Scroll(Aimed):
    """Turn the wheel over a point, or where the pointer is. Says how far the content moved."""

    name, tool = "scroll", "computer_mouse_scroll"
    direction: Direction
    amount: Annotated[Count, Field(description="Wheel notches")] = 3
    modifiers: Modifiers = ()
    label: Annotated[Label | None, Field(description="Go on until this text is in view")] = None

    @model_validator(mode="before")
    @classmethod
    def _seek_downwards(cls, given: dict[str, Any]) -> dict[str, Any]:
        return {"direction": "down"} | given if given.get("label") else given


class Drag(Action):
    """Press at the start, glide to the end and release. Both points are in the same frame."""

    name, tool, writes = "drag", "computer_mouse_drag", "pointer"
    unlisted = ("via",)
    start_x: Coordinate
    start_y: Coordinate
    end_x: Coordinate
    end_y: Coordinate
    via: Annotated[tuple[tuple[Coordinate, Coordinate], ...], Field(max_length=200)] = ()
    frame: FrameId | None = None
    button: Button = "left"
    modifiers: Modifiers = ()
    show: Show = "auto"

    @model_validator(mode="after")
    def _check(self) -> Self:
        check_point(self.start_x, self.start_y, "start_x and start_y")
        check_point(self.end_x, self.end_y, "end_x and end_y")
        return self

    @property
    def points(self) -> tuple[tuple[float, float], ...]:
        return (self.start_x, self.start_y), *self.via, (self.end_x, self.end_y)


class Type(Action):
    """Type any text exactly into the focused window; a newline presses Enter. Click the field
    first."""

    name, tool, writes = "type", "computer_keyboard_type", "keyboard"
    text: Text
    frame: FrameId | None = None
    show: Show = "auto"


class Keyed(Action):
    writes = "keyboard"
    keys: Chord
    frame: FrameId | None = None
    show: Show = "auto"

    @property
    def chord(self) -> tuple[str, ...]:
        return parse_chord(self.keys)

    @property
    def rests_on_a_frame(self) -> bool:
        return not (self.only_lets_go or self.chord == ("escape",))


class Press(Keyed):
    """Press one key or chord, such as enter, pagedown or ctrl+shift+t. meta is Super or Command."""

    name, tool = "press", "computer_keyboard_press"
    repeat: Count = 1
    hold_seconds: Seconds = 0

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.repeat > 1 and self.hold_seconds:
            raise ValueError("give repeat or hold_seconds, not both")
        return self


class Key(Keyed):
    """Hold keys down, or let them up."""

    name, tool = "key", None
    state: State

    @property
    def only_lets_go(self) -> bool:
        return self.state == "up"


class Wait(Action):
    """Wait for a time, until something changes, or until the screen is still; then look. Given a
    label, wait until that text or window shows, or is gone."""

    name, tool, writes = "wait", "computer_wait", "nothing"
    seconds: Annotated[Seconds | None, Field(description="The time, or the most to wait")] = None
    until: Annotated[Literal["time", "change", "still", "gone"], AnyCase] = "time"
    label: Label | None = None
    show: Show = "auto"

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.until == "gone" and not self.label:
            raise ValueError("until gone needs a label")
        if self.label and self.until in ("change", "still"):
            raise ValueError("with a label, leave out until, or give gone")
        return self

    @property
    def is_a_pause(self) -> bool:
        return self.until == "time" and not self.label

    @property
    def longest_secs(self) -> float:
        return (1.0 if self.is_a_pause else 10.0) if self.seconds is None else self.seconds


class Read(Regional):
    """The text in a region, line by line. x and y are its top left corner."""

    name, tool = "read", "computer_read"


class Launch(Action):
    """Start an installed application, and wait for its window."""

    name, tool, writes = "launch", "computer_launch", "launch"
    application: Annotated[Label, Field(alias="name", description="Such as Firefox")]
    show: Show = "auto"


class WindowList(Action):
    """List the displays and the open windows, with their ids."""

    name, tool, writes = "windows", "computer_window_list", "nothing"


class WindowSet(Action):
    """Focus a window. Give x and y (top left) to move it, and width and height to resize it."""

    name, tool, writes = "window", "computer_window_set", "window"
    window: Annotated[WindowId, Field(description="Its id, title or application")]
    x: Coordinate | None = None
    y: Coordinate | None = None
    width: Length | None = None
    height: Length | None = None
    frame: FrameId | None = None
    show: Show = "auto"

    @model_validator(mode="after")
    def _check(self) -> Self:
        check_point(self.x, self.y)
        check_point(self.width, self.height, "width and height")
        return self


class Clipboard(Action):
    """Put text on the clipboard or, given none, read it."""

    name, tool, writes = "clipboard", "computer_clipboard", "clipboard"
    text: ClipboardText | None = None
    clear: bool = False

    @property
    def effect(self) -> Writes:
        return self.writes if self.text or self.clear else "nothing"


class ElementList(Action):
    """List a window's visible controls, where it describes them: ref, role, name, state, centre."""

    name, tool, writes = "elements", "computer_element_list", "nothing"
    find: Annotated[str | None, Field(max_length=200, description="Words to look for")] = None
    window: Annotated[WindowId | None, Field(description="Default: the focused one")] = None
    page: Count = 1


class ElementUse(Action):
    """Press a listed control by its ref or, given a value, set it. Gives a verdict."""

    name, tool, writes = "element", "computer_element_use", "keyboard"
    may_be_empty = ("value",)
    ref: FrameId
    value: Value | None = None
    frame: FrameId | None = None
    show: Show = "auto"

    @property
    def effect(self) -> Writes:
        return "pointer" if self.value is None else self.writes


class Steps(Action):
    """Run up to 50 actions from one look, with one picture at the end. Prefer this to single
    calls. Each step is checked and gets a verdict, and the list stops at the first surprise. Put
    a wait after a slow control."""

    name, tool, writes = "steps", "computer_steps", "keyboard"
    steps: Annotated[
        StepList, Field(description="Each is an action with that tool's arguments, less frame")
    ]
    frame: FrameId | None = None
    show: Show = "auto"

    @model_validator(mode="after")
    def _check(self) -> Self:
        if sum(isinstance(step, Screenshot | Zoom) for step in self.parts) > MOST_LOOKS:
            raise ValueError(f"a list may hold at most {MOST_LOOKS} screenshots or zooms")
        waits = (s.longest_secs for s in self.parts if isinstance(s, Wait) and s.is_a_pause)
        holds = (step.hold_seconds for step in self.parts if isinstance(step, Press))
        if sum(waits) + sum(holds) > LIST_SECS:
            raise ValueError(f"a list may pause for at most {LIST_SECS} s. Split it")
        return self

    @cached_property
    def parts(self) -> tuple[Action, ...]:
        return tuple(_parse_step(number, step) for number, step in enumerate(self.steps, 1))

    @property
    def effect(self) -> Writes:
        return max((step.effect for step in self.parts), key=get_args(Writes).index)

    @property
    def aims_by_frame(self) -> bool:
        return all(step.aims_by_frame for step in self.parts)

    @property
    def rests_on_a_frame(self) -> bool:
        return any(step.rests_on_a_frame for step in self.parts)


ACTIONS: dict[str, type[Action]] = {
    action.name: action
    for action in (
        *(Screenshot, Zoom, Move, Click, Drag, Scroll, MouseButton, Type, Press, Key, Wait),
        *(WindowList, WindowSet, Clipboard, ElementList, ElementUse, Read, Launch, Steps),
    )
}


def parse(name: str, arguments: Mapping[str, Any]) -> Action:
    """Checks a call. A null or empty argument counts as left out. Values are never quoted back."""
    if name not in ACTIONS:
        raise BadInput(f"There is no such action. Use one of: {', '.join(ACTIONS)}.")
    action = ACTIONS[name]
    given = {key: value for key, value in arguments.items() if not _left_out(action, key, value)}
    try:
        return action.model_validate(given)
    except ValidationError as error:
        raise BadInput(explain(error, action)) from None


@cache
def _arguments(model: type[BaseModel]) -> dict[str, FieldInfo]:
    return {field.alias or name: field for name, field in model.model_fields.items()}


def _left_out(action: type[Action], name: str, value: Any) -> bool:
    """Some hosts make a model fill in every argument."""
    if (field := action.arguments().get(name)) is None:
        return False
    return value is None or (
        value == "" and not (field.is_required() or name in action.may_be_empty)
    )


def _parse_step(number: int, step: Mapping[str, Any]) -> Action:
    name = str(step.get("action")).strip().lower()
    kinds = {key: kind for key, kind in ACTIONS.items() if kind is not Steps}
    if (kind := kinds.get(name)) is None:
        raise ValueError(f"step {number}: action must be one of {', '.join(kinds)}")

    def is_filler(key: str, value: Any) -> bool:
        """Steps share one schema, so a host may fill in the arguments of other actions."""
        theirs = [field for other in kinds.values() if (field := other.arguments().get(key))]
        blank = not value or any(value == field.default for field in theirs)
        return bool(theirs) and blank and key not in kind.arguments()

    try:
        return parse(name, {k: v for k, v in step.items() if k != "action" and not is_filler(k, v)})
    except BadInput as error:
        raise ValueError(f"step {number} ({name}): {error}") from None


def explain(error: ValidationError, model: type[BaseModel]) -> str:
    problems = []
    for problem in error.errors()[:4]:
        message = problem["msg"].removeprefix("Value error, ").removeprefix("Input ")
        if problem["type"] == "extra_forbidden":
            message = f"unknown argument (there are: {', '.join(_arguments(model))})"
        where = str(problem["loc"][0])[:40] + ": " if problem["loc"] else ""
        problems.append(where + message.rstrip("."))
    return "; ".join(problems) + "."
