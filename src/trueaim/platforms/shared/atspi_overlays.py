"""A web page's overlays. No state tells of them, but a hit test finds what a press would reach."""

from collections.abc import Container

from trueaim.aim.geometry import Point
from trueaim.platforms.shared.atspi_bus import SHOWING, Node, Registry, nodes
from trueaim.platforms.shared.atspi_search import search
from trueaim.platforms.shared.atspi_windows import Top
from trueaim.system.tree import Element

# AtspiRole, and AtspiRelationType.
_ALERT, _DIALOG, _PANEL, _SECTION, _WEB_PAGE = 2, 16, 39, 85, 95
_LABELLED_BY = 2
_EMBEDDED = "\ufffc"
"""Stands for each child in an object's text."""
DEEPEST = 100
HIDDEN_PIXELS = 4


def covers(registry: Registry, hit: Node, element: Element, controls: Container[int]) -> bool:
    """Whether the hit is no part of the control, or of its label."""
    control = element.handle
    (relations,) = registry.ask(control.call("Accessible.GetRelationSet"))
    labels = [n for kind, ends in relations or () if kind == _LABELLED_BY for n in nodes(ends)]
    if not {control, *labels}.isdisjoint(_lineage(registry, hit)):
        return False
    holders = _lineage(registry, control)
    roles = dict(zip(holders, registry.ask(*map(Node.role, holders)), strict=True))
    # An overlay that is not in the tree passes for what holds it. But a control may be one of those
    # that are shrunk out of sight, or a part of a larger one.
    if hit in roles and (min(element.area.size) <= HIDDEN_PIXELS or roles[hit] in controls):
        return False
    return _WEB_PAGE in roles.values()


def is_backdrop(registry: Registry, top: Top, hit: Node, point: Point) -> bool:
    """Whether the hit is blank, and beside a dialog. A modal one takes the rest of its page out of
    the tree, though its words still show through."""
    role, text = registry.ask(hit.role(), hit.call("Text.GetText", "ii", 0, -1))
    if role not in (_ALERT, _DIALOG, _PANEL, _SECTION, _WEB_PAGE):
        return False
    if role not in (_ALERT, _DIALOG) and (text or "").replace(_EMBEDDED, "").strip():
        return False
    lineage = _lineage(registry, hit)
    roles = registry.ask(*map(Node.role, lineage))
    if _WEB_PAGE not in roles:
        return False
    page = top._replace(node=lineage[roles.index(_WEB_PAGE)])
    dialogs = search(registry, page, SHOWING, (_ALERT, _DIALOG))
    areas = [top.to_screen(box) for box in registry.ask(*map(Node.extents, dialogs)) if box]
    return bool(areas) and not any(area.holds(point) for area in areas)


def _lineage(registry: Registry, node: Node) -> list[Node]:
    found = [node]
    while len(found) < DEEPEST and (parent := nodes(registry.ask(found[-1].parent()))):
        found += parent
    return found
