"""Linux's accessibility tree, spoken to directly.

xa11y reaches only the bus of this process's own session, and has no hit test.
"""

import time
from collections.abc import Callable
from typing import Any

from trueaim.aim.geometry import Point, Rect
from trueaim.clock import Clock
from trueaim.errors import BadInput, Unsupported
from trueaim.platforms.shared import atspi_choices as choices
from trueaim.platforms.shared import atspi_office as office
from trueaim.platforms.shared import atspi_overlays as overlays
from trueaim.platforms.shared import atspi_text
from trueaim.platforms.shared.atspi_bus import SHOWING, Node, Registry, bits, nodes, session_address
from trueaim.platforms.shared.atspi_search import in_popup, search, walk
from trueaim.platforms.shared.atspi_windows import (
    CHROMIUM,
    FIREFOX,
    GTK_4,
    LIBREOFFICE,
    Outliner,
    Top,
    find_top,
    plain_outline,
)
from trueaim.system import Window
from trueaim.system.tree import FILE_VIEW, PASSWORD, Element, Place, Tree, no_tree, number

# The numbers are those of AtspiRole and AtspiStateType.
_ROLES = {
    7: "checkbox",
    11: "combo box",
    17: FILE_VIEW,
    26: "icon",
    32: "list item",
    33: "menu",
    37: "tab",
    40: PASSWORD,
    44: "radio button",
    51: "slider",
    52: "spin button",
    56: "cell",
    62: "toggle button",
    88: "link",
    91: "tree item",
    130: "switch",
    **dict.fromkeys((8, 35, 45), "menu item"),
    **dict.fromkeys((43, 129), "button"),
    **dict.fromkeys((61, 79), "text field"),
    57: "column header",
}
_ICON, _WEB_PAGE = 26, 95
_POPOVERS = (16, 20, 33, 39)
_TWO_WAY = (7, 8, 44, 45, 62, 130)
_NUMERIC, _TEXTUAL = ("slider", "spin button"), ("text field", "spin button", "combo box")
_CHECKED, _EDITABLE, _EXPANDABLE, _EXPANDED, _FOCUSED, _PRESSED = 4, 7, 9, 10, 12, 20
_DEFUNCT, _SELECTABLE, _SENSITIVE, _VISIBLE = 6, 22, 24, 30
_PLAIN_STATES = {32: "mixed", 23: "selected", _FOCUSED: "focused", _EDITABLE: "editable"}
LONGEST_VALUE = 20_000
DEEPEST = 40
SETTING_SECS = 0.6
WAKING_SECS = 0.25
SECOND_THOUGHT_SECS = 0.008
PAGE_ANSWER_SECS = 0.04
"""The same wait, where input depends on the answer."""


class AtspiTree(Tree):
    def __init__(
        self,
        address: Callable[[], str | None] = session_address,
        outliner: Outliner = plain_outline,
    ) -> None:
        self._registry, self._outliner = Registry(address), outliner
        self._ask, self._table = self._registry.ask, self._registry.table
        self._recent: dict[str, list[Node]] = {}
        self._woken: set[str] = set()

    def prepare(self) -> None:
        self._registry.applications(None)

    def elements(self, window: Window, within: Rect) -> list[Element]:
        top = self._top(window)
        if top.toolkit == FIREFOX and top.node.peer not in self._woken:
            # It starts to gather each kind of fact about its pages when first asked for one.
            self._woken.add(top.node.peer)
            for _ in range(2):
                self._elements(top, within)
                time.sleep(WAKING_SECS)
        return self._elements(top, within)

    def at(self, window: Window, point: Point) -> Element | None:
        top = self._top(window)
        if top.popup:  # A hit test would find what lies beneath it.
            found = self._elements(top, Rect(*point, 1, 1))
            return min(found, key=lambda element: element.area.area, default=None)
        if top.toolkit == CHROMIUM:
            # Its first answer is a guess, blind to what overlaps, while it asks the page itself.
            self._hit(top, point)
            time.sleep(SECOND_THOUGHT_SECS)
        # The hit may be a button's label, reached in one step from far above the button.
        lineage = [self._hit(top, point)]
        for _ in range(3):
            lineage += nodes(self._ask(lineage[-1].parent()))
        roles = self._ask(*map(Node.role, lineage))
        controls = [node for node, role in zip(lineage, roles, strict=True) if role in _ROLES]
        found = self._read(top, controls[:2])[:1]
        self._recent = {window.id: [element.handle for element in found]}
        return next((e for e in found if e.area.holds(point)), None)

    def focused(self, window: Window) -> Element | None:
        top = self._top(window)
        # A search keeps the application busy, and as a rule the field has just been clicked.
        found = [
            e for e in self._read(top, self._recent.get(window.id, [])) if "focused" in e.states
        ]
        found = found or self._read(top, search(self._registry, top, _FOCUSED, _ROLES, 1))
        self._recent = {window.id: [element.handle for element in found]}
        return found[0] if found else None

    def caret_place(self, window: Window) -> Place:
        return office.caret_place(self._registry, self._top(window), _ROLES)

    def overlaid(self, window: Window, points: list[Point], element: Element | None) -> bool:
        top = self._top(window)
        if top.toolkit not in (CHROMIUM, FIREFOX) or top.popup:
            return False

        def covered(point: Point) -> bool:
            self._hit(top, point)
            time.sleep(PAGE_ANSWER_SECS)
            hit = self._hit(top, point)
            if element:
                return overlays.covers(self._registry, hit, element, _ROLES)
            return overlays.is_backdrop(self._registry, top, hit, point)

        # An answer that comes late is about the point before, so each is asked twice.
        return all(map(covered, points * 2))

    def refresh(self, window: Window, element: Element) -> Element | None:
        return next(iter(self._read(self._top(window), [element.handle])), None)

    def press(self, element: Element) -> None:
        if not self._ask(element.handle.call("Action.DoAction", "i", 0))[0]:
            raise Unsupported("This control cannot be pressed by reference. Click it.")

    def set_value(self, element: Element, value: str) -> bool:
        node = element.handle
        if element.role in _NUMERIC:
            self._need_within_range(node, wanted := number(value))
            if "editable" not in element.states:
                return bool(self._ask(node.set_number(wanted))[0])
        if element.role == "combo box" and "editable" not in element.states:
            choices.choose(self._registry, node, value)
        elif not self._ask(node.call("EditableText.SetTextContents", "s", value))[0]:
            return False
        if element.role == PASSWORD:  # It cannot be read to find out.
            return bool(self._toolkit(node) != FIREFOX)

        def taken() -> bool:
            now, _ = self._value(node, element.role, element.states)
            return now == value or now != element.value

        # Firefox, and Qt's lists, say yes and do nothing.
        return Clock().wait_for(taken, SETTING_SECS, every=0.03)

    def options(self, element: Element) -> list[str]:
        return choices.enabled_options(self._registry, element.handle)

    def texts(self, window: Window, within: Rect) -> list[Element]:
        return atspi_text.texts(self._registry, self._top(window), within)

    def focus(self, element: Element) -> None:
        self._ask(element.handle.call("Component.GrabFocus"))

    def close(self) -> None:
        self._registry.close()

    def _elements(self, top: Top, within: Rect) -> list[Element]:
        found = search(self._registry, top, SHOWING, _ROLES)
        boxes = zip(
            found, self._tops(top, found), self._ask(*map(Node.extents, found)), strict=True
        )
        inside = [node for node, own, box in boxes if box and own.to_screen(box).overlaps(within)]
        listed = self._read(top, inside)
        # Chromium says that the chosen option of a closed list is showing.
        closed = [e.area for e in listed if e.role == "combo box" and "collapsed" in e.states]
        listed = [
            e
            for e in listed
            if e.role not in ("menu", "menu item")
            or not any(map(e.area.overlaps, closed))
            or top.popup
        ]
        if top.popup:
            fitting = [e.handle for e in listed if top.popup.grow(2).holds(e.area.centre)]
            own = in_popup(self._registry, top, top.popup, fitting)
            return [e for e in listed if e.handle in own]
        return listed

    def _tops(self, top: Top, subjects: list[Node]) -> list[Top]:
        """What each counts its position from."""
        if top.toolkit == LIBREOFFICE and subjects:
            return office.tops(self._registry, top, subjects)
        return [top] * len(subjects)

    def _toolkit(self, node: Node) -> Any:
        apps = nodes(self._ask(node.call("Accessible.GetApplication")))
        return next(iter(self._ask(*(app.get("Application.ToolkitName") for app in apps))), None)

    def _hit(self, top: Top, point: Point) -> Node:
        if top.toolkit == LIBREOFFICE and (own := office.own_part(self._registry, top)):
            top = own if point.y >= own.to_screen(self._ask(own.node.extents())[0]).y else top
        path = [top.node]
        # GTK 4 goes all the way down at once, and would count from each object's own corner.
        while len(path) < (2 if top.toolkit == GTK_4 else DEEPEST):
            hit = nodes(self._ask(path[-1].at(top.from_screen(point))))
            if not hit or hit[0] in path:
                break
            path += hit
        return path[-1]

    def _need_within_range(self, node: Node, value: float) -> None:
        least, most = self._ask(node.get("Value.MinimumValue"), node.get("Value.MaximumValue"))
        if least is not None and most is not None and least < most and not least <= value <= most:
            raise BadInput(f"value: this control runs from {least:g} to {most:g}.")

    def _top(self, window: Window) -> Top:
        top = find_top(self._registry, window, self._outliner)
        if top.toolkit == CHROMIUM and top.scale != 1 and not top.popup:
            # It counts its own bars in points but the page in pixels, so only the page is used.
            for page in search(self._registry, top, SHOWING, [_WEB_PAGE], 1):
                return top._replace(node=page, scale=1)
        if top.toolkit == GTK_4 and (popup := top.popup):
            # A popover counts from its own corner.
            found = walk(self._registry, top, _VISIBLE, _POPOVERS)
            for node, box in zip(found, self._ask(*map(Node.extents, found)), strict=True):
                if box and top.to_screen(box).size == popup.size:
                    return top._replace(node=node, origin=Point(popup.x, popup.y), popup=None)
            raise no_tree()
        return top

    def _read(self, top: Top, subjects: list[Node]) -> list[Element]:
        found = []
        rows = self._table(subjects, lambda n: [n.role(), n.name(), n.states(), n.extents()])
        for node, own, row in zip(subjects, self._tops(top, subjects), rows, strict=True):
            role, name, states, extents = row[0], row[1] or "", bits(row[2]), row[3]
            ornament = role == _ICON and _SELECTABLE not in states
            if role in _ROLES and extents and _DEFUNCT not in states and not ornament:
                area, words = own.to_screen(extents), _describe(role, states)
                value, caret = self._value(node, _ROLES[role], words)
                found.append(Element(node, _ROLES[role], name, area, words, value, caret, node))
        return found

    def _value(self, node: Node, role: str, states: tuple[str, ...]) -> tuple[str | None, Any]:
        if role == "text field" or (role in _TEXTUAL and "editable" in states):
            count, caret = self._ask(node.get("Text.CharacterCount"), node.get("Text.CaretOffset"))
            if count is not None and count <= LONGEST_VALUE:
                return _in_characters(
                    self._ask(node.call("Text.GetText", "ii", 0, count))[0], count, caret
                )
        elif role == "combo box":
            return choices.chosen(self._registry, node), None
        elif (
            role in _NUMERIC and (value := self._ask(node.get("Value.CurrentValue"))[0]) is not None
        ):
            return f"{value:.7g}", None
        return None, None


def _in_characters(text: str | None, count: int, caret: int | None) -> tuple[str | None, Any]:
    """Qt and Java count an emoji as two. So does Firefox, which pads it with U+FEFF."""
    if not text or caret is None or caret < 0:
        return text, caret
    before = text[:caret]
    if count > len(text):
        before = text.encode("utf-16-le")[: 2 * caret].decode("utf-16-le", "ignore")
    return text.replace("\ufeff", ""), len(before.replace("\ufeff", ""))


def _describe(role: int, states: set[int]) -> tuple[str, ...]:
    words = [] if _SENSITIVE in states else ["disabled"]
    if role in _TWO_WAY:
        words.append("checked" if states & {_CHECKED, _PRESSED} else "unchecked")
    if _EXPANDABLE in states:
        words.append("expanded" if _EXPANDED in states else "collapsed")
    named = _PLAIN_STATES | ({17: "multi-line", 43: "read-only"} if role in (61, 79) else {})
    return (*words, *(word for state, word in named.items() if state in states))
