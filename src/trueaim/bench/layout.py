"""Lays out the practice range: six cards of buttons and squares, one of which is the target.

One button's label in five is also a caption, which only a verdict tells from the button.
"""

from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Literal

from PIL import ImageFont

from trueaim.aim.geometry import Point, Rect

Kind = Literal["button", "square"]
SIZES: dict[Kind, tuple[int, ...]] = {
    "button": (12, 14, 16, 20, 24, 32, 48),
    "square": (4, 6, 8, 12, 16, 24, 48),
}
COLOURS = {
    "red": (222, 45, 38),
    "orange": (245, 140, 20),
    "green": (34, 170, 80),
    "cyan": (20, 190, 210),
    "blue": (45, 95, 235),
    "purple": (140, 70, 215),
    "pink": (245, 120, 190),
}
TWINS = [
    ("Export", "Import"), ("Save", "Share"), ("Undo", "Redo"), ("Merge", "Marker"),
    ("Filter", "Folder"), ("Lock", "Link"), ("Print", "Paint"), ("Copy", "Crop"),
    ("Reset", "Resize"), ("Delete", "Detach"), ("Align", "Assign"), ("Group", "Graph"),
]  # fmt: skip
TITLES = ("Layers", "History", "Channels", "Timeline", "Assets", "Output", "Network", "Scenes")
COLUMNS, ROWS = 3, 2
SMALLEST_SCREEN = (1280, 720)
PADDING, TITLE_HEIGHT = 16, 20
OVERSAMPLING = 4
"""Text is drawn large and shrunk, since at 9 px the font's hinting deforms the digits 5 and 6."""


@dataclass(frozen=True)
class Plan:
    """Everything that decides one scene."""

    seed: str
    width: int
    height: int
    dark: bool
    kind: Kind
    size: int
    echo: bool = False
    """Whether the target's label is also a card's caption, which takes no press."""


@dataclass(frozen=True)
class Item:
    kind: Kind | Literal["text"]
    name: str
    """The words, or a square's colour."""
    area: Rect


@dataclass(frozen=True)
class Layout:
    cards: list[Rect]
    items: list[Item]
    target: Item

    @property
    def instruction(self) -> str:
        if self.target.kind == "button":
            return f'Click the button labelled "{self.target.name}".'
        return f"Click the {self.target.name} square."


@cache
def font(height: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """Pillow's own font, so that a scene is the same whatever fonts are installed."""
    size = round(height * 0.75 if height <= 20 else 6 + height * 0.42)
    return ImageFont.load_default(size * OVERSAMPLING)


def lay_out(plan: Plan) -> Layout:
    random = Random(plan.seed)
    label, look_alikes, others = _labels(random)
    colour, *other_colours = random.sample(list(COLOURS), len(COLOURS))
    home, echo = random.sample(range(COLUMNS * ROWS), 2)
    across, down = plan.width // COLUMNS, plan.height // ROWS
    cards, items = [], []
    for index, title in enumerate(random.sample(TITLES, COLUMNS * ROWS)):
        sizes = {kind: random.choice(choices) for kind, choices in SIZES.items()}
        caption, *buttons = (others.pop() for _ in range(6))
        squares = random.sample(other_colours, 5)
        if index == home:
            sizes[plan.kind] = plan.size
            buttons[:3], squares[0] = [label, *look_alikes], colour
        elif index == echo and plan.echo:
            caption = label
        rows = [
            _row("text", [title], TITLE_HEIGHT),
            _row("text", [caption], sizes["button"]),
            _row("button", random.sample(buttons, 5), sizes["button"]),
            _row("square", random.sample(squares, 5), sizes["square"]),
        ]
        cell = Rect(index % COLUMNS * across, index // COLUMNS * down, across, down).grow(-8)
        card, placed = _place(rows, cell, random)
        cards.append(card)
        items += placed
    wanted = (plan.kind, label if plan.kind == "button" else colour)
    return Layout(cards, items, next(item for item in items if (item.kind, item.name) == wanted))


def _labels(random: Random) -> tuple[str, list[str], list[str]]:
    """The target's label, two that differ from it by a word or a digit, and unrelated ones."""
    word, twin = random.sample(random.choice(TWINS), 2)
    tens, (unit, other_unit) = random.randint(1, 9), random.sample(range(10), 2)
    near = [f"{word} {tens}{unit}", f"{twin} {tens}{unit}", f"{word} {tens}{other_unit}"]
    every = [f"{name} {number}" for pair in TWINS for name in pair for number in range(10, 100)]
    return near[0], near[1:], [label for label in random.sample(every, 50) if label not in near]


def _row(kind: Kind | Literal["text"], names: list[str], height: int) -> list[Item]:
    def width(name: str) -> int:
        if kind == "square":
            return height
        padding = height if kind == "button" else 0
        return round(font(height).getlength(name) / OVERSAMPLING) + padding

    return [Item(kind, name, Rect(0, 0, width(name), height)) for name in names]


def _place(rows: list[list[Item]], cell: Rect, random: Random) -> tuple[Rect, list[Item]]:
    """Flows the rows into a card, and puts the card somewhere in its cell."""
    room = min(cell.width, 560) - 2 * PADDING
    flowed, y = [], 0
    for row in rows:
        height = row[0].area.height
        x, gap = 0, 14 if row[0].kind == "square" else 6
        for item in row:
            if x + item.area.width > room:
                x, y = 0, y + height + 6
            flowed.append((item, Point(x, y)))
            x += item.area.width + gap
        y += height + 10
    card = Rect.hull(item.area.shift(*at) for item, at in flowed).grow(PADDING)
    dx = cell.x + PADDING + random.randint(0, cell.width - card.width)
    dy = cell.y + PADDING + random.randint(0, cell.height - card.height)
    placed = [Item(i.kind, i.name, i.area.shift(at.x + dx, at.y + dy)) for i, at in flowed]
    return card.shift(dx, dy), placed
