"""Linux's accessibility tree, spoken to directly.

xa11y reaches only the bus of this process's own session, and has no hit test.
"""

import time
from collections.abc import Callable, Collection, Iterable
from typing import Any, NamedTuple

from jeepney import Message

from trueaim.aim.geometry import Point, Rect
from trueaim.errors import BadInput, Unsupported
from trueaim.platforms.shared.atspi_bus import Node, Registry, nodes, session_address
from trueaim.system import Window
from trueaim.system.tree import MOST_ELEMENTS, PASSWORD, Element, Tree, no_tree, number

# The numbers are those of AtspiRole and AtspiStateType.
_ROLES = {
    7: "checkbox",
    11: "combo box",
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
_WEB_PAGE = 95
_TWO_WAY = (7, 8, 44, 45, 62, 130)
_NUMERIC, _TEXTUAL = ("slider", "spin button"), ("text field", "spin button", "combo box")
_CHECKED, _EDITABLE, _EXPANDABLE, _EXPANDED, _FOCUSED, _PRESSED = 4, 7, 9, 10, 12, 20
_DEFUNCT, _SENSITIVE, _SHOWING, _MANAGES_DESCENDANTS = 6, 24, 25, 31
_PLAIN_STATES = {32: "mixed", 23: "selected", _FOCUSED: "focused", _EDITABLE: "editable"}
_ALL, _ANY, _ON_SCREEN, _READING_ORDER = 1, 2, 0, 1
LONGEST_VALUE = 20_000
DEEPEST = 40
WALK_SECS = 3.0
SECOND_THOUGHT_SECS = 0.008


class _Top(NamedTuple):
    """A top-level object, and how its application's coordinates relate to screen pixels."""

    node: Node
    scale: float
    origin: Point
    chromium: bool

    def to_screen(self, extents: Iterable[int]) -> Rect:
        return Rect(*(round(n * self.scale) for n in extents)).shift(*self.origin)

    def from_screen(self, point: Point) -> Point:
        return Point(
            *(int((n - start) / self.scale) for n, start in zip(point, self.origin, strict=True))
        )


class AtspiTree(Tree):
    def __init__(self, address: Callable[[], str | None] = session_address) -> None:
        self._registry = Registry(address)
        self._ask, self._table = self._registry.ask, self._registry.table
        self._recent: dict[str, list[Node]] = {}

    def prepare(self) -> None:
        self._registry.applications(None)

    def elements(self, window: Window, within: Rect) -> list[Element]:
        top = self._top(window)
        found = self._search(top.node, _SHOWING, _ROLES)
        boxes = zip(found, self._ask(*map(_extents, found)), strict=True)
        inside = [node for node, box in boxes if box and top.to_screen(box).overlaps(within)]
        listed = self._read(top, inside)
        # Chromium says that the chosen option of a closed list is showing.
        closed = [e.area for e in listed if e.role == "combo box" and "collapsed" in e.states]
        return [
            e
            for e in listed
            if e.role != "menu item" or not any(box.holds(e.area.centre) for box in closed)
        ]

    def at(self, window: Window, point: Point) -> Element | None:
        top = self._top(window)
        if top.chromium:
            # Its first answer is a guess, blind to what overlaps, while it asks the page itself.
            self._hit(top, point)
            time.sleep(SECOND_THOUGHT_SECS)
        # The hit may be a button's label, reached in one step from far above the button.
        lineage = [self._hit(top, point)]
        for _ in range(3):
            lineage += nodes(self._ask(lineage[-1].get("Accessible.Parent")))
        roles = self._ask(*(node.call("Accessible.GetRole") for node in lineage))
        controls = [node for node, role in zip(lineage, roles, strict=True) if role in _ROLES]
        self._recent = {window.id: controls[:1]}
        return next((e for e in self._read(top, controls[:1]) if e.area.holds(point)), None)

    def focused(self, window: Window) -> Element | None:
        top = self._top(window)
        # A search keeps the application busy, and as a rule the field has just been clicked.
        found = [
            e for e in self._read(top, self._recent.get(window.id, [])) if "focused" in e.states
        ]
        found = found or self._read(top, self._search(top.node, _FOCUSED, _ROLES, 1))
        self._recent = {window.id: [element.handle for element in found]}
        return found[0] if found else None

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
        return bool(self._ask(node.call("EditableText.SetTextContents", "s", value))[0])

    def focus(self, element: Element) -> None:
        self._ask(element.handle.call("Component.GrabFocus"))

    def close(self) -> None:
        self._registry.close()

    def _hit(self, top: _Top, point: Point) -> Node:
        path, where = [top.node], (*top.from_screen(point), _ON_SCREEN)
        while len(path) < DEEPEST:
            hit = nodes(self._ask(path[-1].call("Component.GetAccessibleAtPoint", "iiu", *where)))
            if not hit or hit[0] in path:
                break
            path += hit
        return path[-1]

    def _need_within_range(self, node: Node, value: float) -> None:
        least, most = self._ask(node.get("Value.MinimumValue"), node.get("Value.MaximumValue"))
        if least is not None and most is not None and least < most and not least <= value <= most:
            raise BadInput(f"value: this control runs from {least:g} to {most:g}.")

    def _top(self, window: Window) -> _Top:
        apps = self._registry.applications(window.pid)
        answers = self._table(
            apps, lambda app: [_children(app), app.get("Application.ToolkitName")]
        )
        tops = [top for children, _ in answers for top in nodes(children)]
        chromium = any(toolkit == "Chromium" for _, toolkit in answers)
        rows = self._table(tops, lambda n: [_extents(n), n.get("Accessible.Name"), _states(n)])
        fits = []
        for node, (extents, name, states) in zip(tops, rows, strict=True):
            if extents and min(extents[2:]) > 0 and _SHOWING in _bits(states):
                scale = _scale(window.area, Rect(*extents))
                # GTK 4, and any toolkit on Wayland, counts from the window's own corner.
                relative = tuple(extents[:2]) == (0, 0) and not _near_corner(window.area, scale)
                top = _Top(
                    node, scale, Point(*window.area[:2]) if relative else Point(0, 0), chromium
                )
                area = top.to_screen(extents)
                gap = sum(abs(a - b) for a, b in zip(area, window.area, strict=True))
                if area.overlaps(window.area):
                    fits.append((gap + 50 * (name != window.title), top))
        if not fits:
            raise no_tree()
        top = min(fits)[1]
        if chromium and top.scale != 1:
            # It counts its own bars in points but the page in pixels, so only the page is used.
            for page in self._search(top.node, _SHOWING, [_WEB_PAGE], 1):
                return top._replace(node=page, scale=1)
        return top

    def _search(
        self, root: Node, state: int, roles: Collection[int], most: int = MOST_ELEMENTS
    ) -> list[Node]:
        rule: Any = (_words([state]), _ALL, {}, _ALL, _words(roles), _ANY, [], _ALL, False)
        options = (_READING_ORDER, most, True)
        found = self._ask(
            root.call("Collection.GetMatches", "(aiia{ss}iaiiasib)uib", rule, *options)
        )
        return self._walk(root, state, roles)[:most] if found[0] is None else nodes(found[0])

    def _walk(self, root: Node, state: int, roles: Collection[int]) -> list[Node]:
        """For toolkits that cannot search for us, such as Qt and GTK 4."""
        found, deadline = [], time.monotonic() + WALK_SECS
        places: dict[Node, tuple[int, ...]] = {root: ()}
        level = [root]
        while level and len(places) < 5 * MOST_ELEMENTS and time.monotonic() < deadline:
            fresh = {
                child: (*places[parent], index)
                for parent, children in zip(level, self._ask(*map(_children, level)), strict=True)
                for index, child in enumerate(nodes(children)[:MOST_ELEMENTS])
                if child not in places
            }
            places, level = places | fresh, []
            rows = self._table([*fresh], lambda n: [n.call("Accessible.GetRole"), _states(n)])
            for node, (role, words) in zip(fresh, rows, strict=True):
                states = _bits(words)
                if role in roles and state in states:
                    found.append(node)
                # A sheet that manages its descendants may claim billions of them.
                if _SHOWING in states and _MANAGES_DESCENDANTS not in states:
                    level.append(node)
        return sorted(found, key=places.__getitem__)

    def _read(self, top: _Top, subjects: list[Node]) -> list[Element]:
        def basics(node: Node) -> list[Message]:
            role, name = node.call("Accessible.GetRole"), node.get("Accessible.Name")
            return [role, name, _states(node), _extents(node)]

        found = []
        for node, row in zip(subjects, self._table(subjects, basics), strict=True):
            role, name, states, extents = row[0], row[1] or "", _bits(row[2]), row[3]
            if role in _ROLES and extents and _DEFUNCT not in states:
                area, words = top.to_screen(extents), _describe(role, states)
                value, caret = self._value(node, _ROLES[role], words)
                found.append(Element(node, _ROLES[role], name, area, words, value, caret))
        return found

    def _value(self, node: Node, role: str, states: tuple[str, ...]) -> tuple[str | None, Any]:
        if role == "text field" or (role in _TEXTUAL and "editable" in states):
            count, caret = self._ask(node.get("Text.CharacterCount"), node.get("Text.CaretOffset"))
            if count is not None and count <= LONGEST_VALUE:
                return self._ask(node.call("Text.GetText", "ii", 0, count))[0], caret
        elif (
            role in _NUMERIC and (value := self._ask(node.get("Value.CurrentValue"))[0]) is not None
        ):
            return f"{value:.7g}", None
        return None, None


def _describe(role: int, states: set[int]) -> tuple[str, ...]:
    words = [] if _SENSITIVE in states else ["disabled"]
    if role in _TWO_WAY:
        words.append("checked" if states & {_CHECKED, _PRESSED} else "unchecked")
    if _EXPANDABLE in states:
        words.append("expanded" if _EXPANDED in states else "collapsed")
    named = _PLAIN_STATES | ({17: "multi-line", 43: "read-only"} if role in (61, 79) else {})
    return (*words, *(word for state, word in named.items() if state in states))


def _scale(pixels: Rect, points: Rect) -> float:
    """Chromium's may be any number. GTK's is whole, but its size may count the title bar."""
    across, down = pixels.width / points.width, pixels.height / points.height
    return max(1, across if abs(across - down) < 0.01 else round(across))


def _near_corner(area: Rect, scale: float) -> bool:
    """Within a title bar and a border of the screen's corner, where (0,0) may be the truth."""
    return 0 <= area.x <= 10 * scale and 0 <= area.y <= 50 * scale


def _children(node: Node) -> Message:
    return node.call("Accessible.GetChildren")


def _extents(node: Node) -> Message:
    return node.call("Component.GetExtents", "u", _ON_SCREEN)


def _states(node: Node) -> Message:
    return node.call("Accessible.GetState")


def _bits(words: list[int] | None) -> set[int]:
    return {32 * at + n for at, word in enumerate(words or ()) for n in range(32) if word >> n & 1}


def _words(bits: Collection[int]) -> list[int]:
    """A set of numbers as signed 32-bit words."""
    words = (sum(1 << n % 32 for n in bits if n // 32 == at) for at in range(max(bits) // 32 + 1))
    return [word - (word >> 31 << 32) for word in words]
