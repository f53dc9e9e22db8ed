"""The controls of a window that a press could reach."""

from contextlib import suppress

from trueaim.aim.geometry import Point, Rect
from trueaim.errors import Reason, Refused, Unsupported
from trueaim.loop.accessibility import Listed
from trueaim.loop.call import Call
from trueaim.loop.handlers.window import need_showing
from trueaim.system import Window, uncovered
from trueaim.system.tree import Element, Tree, no_tree

SLIVER_PIXELS = 8
OVERLAID = "lies under another part of its page"


def reachable(
    call: Call, window: Window, *, menus_only: bool = False
) -> tuple[list[tuple[Listed, Point]], int]:
    """Each with a point at which a press would reach it, menus first. Also counts the rest."""
    session, system = call.session, call.session.backend.system
    region, layers, ordinary = need_showing(call, window), system.layers(), system.window_ids()
    above = layers[: next((n for n, one in enumerate(layers) if one.id == window.id), 0)]
    popups = [one for one in above if one.pid == window.pid and one.id not in ordinary]

    def find(tree: Tree) -> list[Listed]:
        found = []
        for popup in popups:
            with suppress(Unsupported):
                found += [Listed(window, popup, e) for e in tree.elements(popup, popup.area)]
        if menus_only:
            return found
        own = {one.element.identity for one in found} - {None}
        rest = (e for e in tree.elements(window, region) if e.identity not in own)
        return found + [Listed(window, window, element) for element in rest]

    def middle(one: Listed) -> Point | None:
        in_popup = one.layer in popups
        covers = above[: above.index(one.layer)] if in_popup else above
        area = one.element.area.clip(one.layer.area if in_popup else region)
        parts = uncovered([area], [cover.area for cover in covers])
        # A shadow or an overlay may lie above it, and let presses through.
        if (
            any(part.holds(area.centre) for part in parts)
            or system.window_at(area.centre) == one.layer.id
        ):
            return area.centre
        largest = max(parts, key=lambda part: part.area, default=Rect(0, 0, 0, 0))
        return largest.centre if min(largest.size) >= SLIVER_PIXELS else None

    if not (found := session.accessibility.ask(find)):
        raise no_tree()
    reached = [(one, point) for one in found if (point := middle(one))]
    if not reached:
        raise Refused(Reason.COVERED, "Another window covers its controls. Focus it first.")
    return reached, len(found) - len(reached)


def overlaid(call: Call, window: Window, points: list[Point], element: Element | None) -> bool:
    return call.session.accessibility.ask(lambda tree: tree.overlaid(window, points, element))


def spread(area: Rect) -> list[Point]:
    """The middle and the corners, since the middle of a link that wraps may be off its words."""
    inset = min(SLIVER_PIXELS, *area.size) // 2
    xs = area.x + inset, area.x + area.width - 1 - inset
    ys = area.y + inset, area.y + area.height - 1 - inset
    return [area.centre, *(Point(x, y) for x in xs for y in ys)]
