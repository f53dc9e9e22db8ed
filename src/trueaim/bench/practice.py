"""The practice range as an application: it draws itself, takes presses and keeps its own score."""

from typing import NamedTuple

from PIL import Image, ImageDraw

from trueaim.aim.geometry import Point, Rect
from trueaim.bench.layout import COLOURS, Item, Plan, font, lay_out
from trueaim.bench.stage import Press


class Theme(NamedTuple):
    desk: str
    card: str
    face: str
    edge: str
    ink: str


LIGHT = Theme("#e9ecf1", "#ffffff", "#eef0f4", "#c3c9d4", "#1d2430")
DARK = Theme("#12151b", "#1e232c", "#2d3440", "#4a5363", "#e4e8ef")


class Range:
    """Every control answers a press in the same way, so the screen never gives the answer away."""

    def __init__(self, plan: Plan) -> None:
        self.layout = lay_out(plan)
        self.presses: list[Press] = []
        self._theme = DARK if plan.dark else LIGHT
        self._selected: set[Item] = set()
        self.image = Image.new("RGB", (plan.width, plan.height), self._theme.desk)
        self._pen = ImageDraw.Draw(self.image)
        for card in self.layout.cards:
            self._pen.rounded_rectangle(corners(card), 10, self._theme.card)
        for item in self.layout.items:
            self._draw(item)

    def press(self, point: Point) -> Rect | None:
        controls = (item for item in self.layout.items if item.kind != "text")
        item = next((item for item in controls if item.area.holds(point)), None)
        if item is None:
            self.presses.append(Press(point, "nothing"))
            return None
        self.presses.append(Press(point, "target" if item == self.layout.target else "other"))
        self._selected ^= {item}
        self._draw(item)
        return item.area.grow(4)

    def _draw(self, item: Item) -> None:
        theme, area, selected = self._theme, item.area, item in self._selected
        if item.kind == "square":
            ring = theme.ink if selected else theme.card
            self._pen.rectangle(corners(area.grow(4)), theme.card, ring, 2)
            self._pen.rectangle(corners(area), COLOURS[item.name])
            return
        face, ink = (theme.ink, theme.card) if selected else (theme.face, theme.ink)
        if item.kind == "button":
            self._pen.rounded_rectangle(corners(area), area.height // 6, face, theme.edge)
        self._pen.text(area.centre, item.name, ink, font(area.height), anchor="mm")


def corners(area: Rect) -> tuple[int, int, int, int]:
    """Pillow's drawing includes the last row and column."""
    return area.x, area.y, area.right - 1, area.bottom - 1
