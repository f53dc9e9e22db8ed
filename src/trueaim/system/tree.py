"""The controls that applications describe through the platform's accessibility interface."""

import math
from abc import ABC, abstractmethod
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from trueaim.aim.geometry import Point, Rect
from trueaim.errors import BadInput, Reason, Refused, Unsupported
from trueaim.system import Window

PASSWORD, FILE_VIEW = "password field", "file view"
MOST_ELEMENTS = 2000
Place = Literal["page", "cell", "control"]
"""Where a document's window has its caret: in running text, in a table, or in one of its bars."""


@dataclass(frozen=True)
class Element:
    handle: Any
    """The tree's own means of finding it again."""
    role: str
    name: str
    area: Rect
    states: tuple[str, ...] = ()
    """Among: disabled, checked, unchecked, mixed, selected, expanded, collapsed, focused,
    editable, read-only and multi-line."""
    value: str | None = None
    """Never read from a password field."""
    caret: int | None = None
    identity: Hashable = None
    """What stays the same while the control exists, if the tree has such a thing."""

    @property
    def label(self) -> str:
        """Its name, unless that is only its value, as a drop-down list's may be."""
        return "" if self.role == "combo box" and self.name == self.value else self.name


class Tree(ABC):
    """Calls may block, so the loop makes them all on one thread that it need not wait for.

    Raises `Unsupported` where there is no tree, and `not_responding()` for a frozen application.
    """

    @abstractmethod
    def elements(self, window: Window, within: Rect) -> list[Element]:
        """The controls that show in that part of the window, in reading order."""

    @abstractmethod
    def refresh(self, window: Window, element: Element) -> Element | None:
        """The control as it is now, or None if it has gone."""

    @abstractmethod
    def press(self, element: Element) -> None: ...

    @abstractmethod
    def set_value(self, element: Element, value: str) -> bool:
        """False if the application takes text only from the keyboard."""

    @abstractmethod
    def focus(self, element: Element) -> None: ...

    def options(self, element: Element) -> list[str]:
        """Those that can be chosen from a drop-down list, in order."""
        return []

    def texts(self, window: Window, within: Rect) -> list[Element]:
        """The plain words that show there, each as an element's name."""
        return []

    def at(self, window: Window, point: Point) -> Element | None:
        found = self.elements(window, Rect(*point, 1, 1))
        return min(found, key=lambda element: element.area.area, default=None)

    def focused(self, window: Window) -> Element | None:
        return next((e for e in self.elements(window, window.area) if "focused" in e.states), None)

    def caret_place(self, window: Window) -> Place | None:
        return None

    def overlaid(self, window: Window, points: list[Point], element: Element | None) -> bool:
        """Whether, at each point, a web page has put something over the control. With no control,
        over words that only the pixels show."""
        return False

    def prepare(self) -> None:  # noqa: B027
        """Does ahead of time what would slow the first question."""

    def close(self) -> None:  # noqa: B027
        pass


def no_tree() -> Refused:
    return Unsupported(
        "This application describes no controls. Use the pixels; `trueaim doctor` says how to "
        "turn accessibility on."
    )


def not_responding() -> Refused:
    return Refused(
        Reason.NOT_RESPONDING, "The application is not responding. Wait, or use the pixels."
    )


def number(value: str) -> float:
    with suppress(ValueError):
        if math.isfinite(parsed := float(value)):
            return parsed
    raise BadInput("value: this control takes a number.")
