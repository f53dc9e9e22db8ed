"""LibreOffice. On GTK 3 it places the controls that it draws itself as if it had no menu bar."""

from collections.abc import Collection

from trueaim.aim.geometry import Point
from trueaim.platforms.shared.atspi_bus import Node, Registry, nodes
from trueaim.platforms.shared.atspi_search import search
from trueaim.platforms.shared.atspi_windows import Top
from trueaim.system.tree import Place

_ROOT_PANE, _ROOT_DEPTH = 46, 3
_FOCUSED, _CELL, _PARAGRAPH = 12, 56, 73


def own_part(registry: Registry, top: Top) -> Top | None:
    """The pane that holds those controls, counted from where GTK says that it really is."""
    level = [top.node]
    for _ in range(_ROOT_DEPTH):
        families = zip(level, registry.ask(*map(Node.children, level)), strict=True)
        parents = {child: parent for parent, children in families for child in nodes(children)}
        level = list(parents)
        for node, role in zip(level, registry.ask(*map(Node.role, level)), strict=True):
            if role == _ROOT_PANE:
                boxes = registry.ask(node.extents(), parents[node].extents())
                said, real = (top.to_screen(box or (0, 0, 0, 0)) for box in boxes)
                origin = Point(top.origin.x + real.x - said.x, top.origin.y + real.y - said.y)
                return top._replace(node=node, origin=origin) if said.size == real.size else None
    return None


def tops(registry: Registry, top: Top, subjects: list[Node]) -> list[Top]:
    """What each counts from. GTK's widgets, which name their toolkit, lie among its own."""
    own = own_part(registry, top) or top
    attributes = registry.ask(*(node.call("Accessible.GetAttributes") for node in subjects))
    return [top if "toolkit" in (said or ()) else own for said in attributes]


def caret_place(registry: Registry, top: Top, controls: Collection[int]) -> Place:
    for node in search(registry, top, _FOCUSED, (_PARAGRAPH, *controls), 1):
        role, parent = registry.ask(node.role(), node.parent())
        if _CELL in (role, *registry.ask(*map(Node.role, nodes([parent])))):
            return "cell"
        if role != _PARAGRAPH:
            return "control"
    return "page"
