"""What has just opened: menus, and the panels and windows that our own input brought up."""

from contextlib import suppress

import numpy as np

from trueaim.aim import boxes, ink
from trueaim.aim.geometry import Rect
from trueaim.aim.pixels import Sample, Screen
from trueaim.errors import Unsupported
from trueaim.loop.call import Call
from trueaim.loop.stillness import PAINTING_SECS
from trueaim.verdict.appearance import Appearance
from trueaim.verdict.evidence import Move

LOWEST_PANEL = 44
MEMORY_SECS, MOST_REMEMBERED = 300, 12
SHADOW = 24
WIDEST_MENU = 800


def menus(call: Call) -> list[Rect]:
    """The popups that lie over the focused application, the topmost first."""
    session, system = call.session, call.session.backend.system
    with suppress(Unsupported):
        layers, ordinary, tooltip = system.layers(), system.window_ids(), system.tooltip()
        top = next((n for n, layer in enumerate(layers) if layer.id in ordinary), 0)
        owners = {layer.pid for layer in layers if layer.id == system.focused()}
        popups = (one.area for one in layers[:top] if one.pid in owners and one.area != tooltip)
        return [area for area in popups if any(map(area.overlaps, session.displays))]
    return []


def window(call: Call) -> Rect | None:
    """The focused window, if we opened it, or it lies on another of its application."""
    system = call.session.backend.system
    with suppress(Unsupported):
        windows, focused = system.windows(), system.focused()
        for top in (one for one in windows if one.id == focused):
            owners = (one for one in windows if one != top and one.pid and one.pid == top.pid)
            if focused in call.opened or any(one.area.holds(top.area.centre) for one in owners):
                return top.area
    return None


def panels(call: Call) -> dict[Rect, list[Sample]]:
    """Boxes that our input drew and that still show, the newest first. A page's menus are such.
    Each comes with what is known of the screen before it."""
    session, found = call.session, dict[Rect, list[Sample]]()
    with session.in_foreground():
        earlier = _before_our_changes(call)
        for index, before in enumerate(earlier):
            for box in _new_boxes(before, session.grey(before.area)):
                if box.height >= LOWEST_PANEL:
                    found.setdefault(box, earlier[index:])
    return found


def submenu(call: Call, arrival: Move, now: Screen, *, by_pixels: bool) -> Rect | None:
    """What the pointer's coming has opened beside it. By pixels, a large tooltip may be such."""
    point, display = arrival.point, call.session.display_at(arrival.point)
    for popup in (popups := menus(call))[:1]:
        looks = Appearance(arrival.before, now, popup)
        # GTK 4 does not mark its tooltips as such.
        if not popup.holds(point) and looks.count and (popups[1:] or not looks.is_one_line):
            return popup
    if not by_pixels:
        return None
    old, new = (screen.crop(display).grey() for screen in (arrival.before, now))
    for box in _new_boxes(old, new):
        # A highlight is a new box too, but has no new words in it.
        before, after = (len(call.reader.pieces(one.crop(box))) for one in (old, new))
        if box.height >= LOWEST_PANEL and box.distance(point) < WIDEST_MENU and after > before:
            return box
    return None


def is_new(call: Call, area: Rect, earlier: list[Sample]) -> bool:
    """Words that a closing menu has laid bare, or a highlight has framed, are not."""
    with call.session.in_foreground():
        now = call.session.grey(area.grow(8))
    return not any(before.area.covers(area) and ink.stays(area, now, before) for before in earlier)


def drawn_by_us(call: Call, since: float) -> list[Rect]:
    changes = call.session.own_changes.since(since)
    last = call.session.last_input
    late = _late_paint(call) if last and last.ended > since else []
    return [change.after.area for change in changes if change.cause != "hover"] + late


def _late_paint(call: Call) -> list[Rect]:
    last = call.session.last_input
    changes = call.session.mirror.history.since(last.ended) if last else []
    return [change.box for change in changes if last and change.time < last.ended + PAINTING_SECS]


def _before_our_changes(call: Call) -> list[Sample]:
    session, last = call.session, call.session.last_input
    changes = session.own_changes.since(session.clock.now() - MEMORY_SECS)
    opening = [
        change for change in changes if change.cause in ("press", "hover", "wait", "arrival")
    ]
    large = [c.before for c in reversed(opening) if c.before.area.height >= LOWEST_PANEL]
    if last and last.screen and (late := _late_paint(call)):
        large.insert(0, last.screen.crop(Rect.hull(late).grow(SHADOW)).grey())
    return large[:MOST_REMEMBERED]


def _new_boxes(before: Sample, now: Sample) -> list[Rect]:
    """In a wide blank margin, so that a panel which fills its area is not taken for a backdrop."""
    across, down = now.area.width // 4, now.area.height // 4
    before, now = (
        Sample(one.area.grow(across, down), np.pad(one.pixels, ((down,), (across,))))
        for one in (before, now)
    )
    return boxes.new_boxes(before, now, bolder=False)
