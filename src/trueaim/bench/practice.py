"""The practice range as an application: it draws itself, takes presses and keeps its own score."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import product
from random import Random
from typing import NamedTuple

from PIL import Image, ImageDraw

from trueaim.aim.geometry import Point, Rect
from trueaim.bench.layout import COLOURS, OVERSAMPLING, SIZES, Item, Kind, Plan, font, lay_out
from trueaim.bench.memory import open_engine
from trueaim.bench.stage import Case, Press, Score, Stage

SCREENS = {"1080p": (1920, 1080), "4K": (3840, 2160)}
ECHO_SHARE = 0.2
SMALL = 16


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

    def score(self) -> Score:
        """A wrong press cannot be taken back, so it makes a miss whatever follows."""
        pressed = [press.on for press in self.presses]
        return Score("target" in pressed and "other" not in pressed, pressed.count("other"))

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
        stencil = Image.new("L", (area.width * OVERSAMPLING, area.height * OVERSAMPLING))
        middle = stencil.width // 2, stencil.height // 2
        ImageDraw.Draw(stencil).text(middle, item.name, 255, font(area.height), anchor="mm")
        self.image.paste(ink, (area.x, area.y), stencil.reduce(OVERSAMPLING))


def cases(seed: int, count: int, kinds: Sequence[Kind]) -> list[Case]:
    """Every size, screen and theme comes up equally often. A longer run begins with a shorter."""
    random = Random(seed)
    sized = [(kind, size) for kind in kinds for size in SIZES[kind]]
    every = list(product(sized, SCREENS, (False, True)))
    found: list[Case] = []
    while len(found) < count:
        for (kind, size), screen, dark in random.sample(every, len(every)):
            echo = kind == "button" and random.random() < ECHO_SHARE
            plan = Plan(f"{seed} {len(found)}", *SCREENS[screen], dark, kind, size, echo)
            groups = [screen, "dark" if dark else "light", f"{kind}s"]
            if size <= SMALL:
                groups.append(f"{screen}, {SMALL} px or less")
            if kind == "button":
                groups.append("label also in plain text" if echo else "label only on the button")
            found.append(Case(f"{len(found):04}", size, tuple(groups), partial(_stage, plan)))
    return found[:count]


@contextmanager
def _stage(plan: Plan) -> Iterator[Stage]:
    practice = Range(plan)
    layout = practice.layout
    yield Stage(
        layout.instruction, partial(open_engine, practice), practice.score, layout.target.area
    )


def corners(area: Rect) -> tuple[int, int, int, int]:
    """Pillow's drawing includes the last row and column."""
    return area.x, area.y, area.right - 1, area.bottom - 1
