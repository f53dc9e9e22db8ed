"""A scene is data that both applications can show: widgets, and steps that change them.

Positions are logical pixels. A step is a list, such as ["text", id, "Saved"]; page.html and
gtk_app.py each have the table of steps. A widget's `on` steps run when it is clicked, and its
`enter` and `leave` steps when the pointer crosses it.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass

from trueaim.aim.geometry import Rect

WORDS = """account archive balance billing branch budget client contract delivery draft export
folder history invoice ledger member message network order payment period profile project quarter
receipt record region report request review schedule service session storage summary supplier
ticket update vendor version""".split()  # noqa: SIM905
VERBS = "Save Send Apply Delete Cancel Export Publish Refresh Approve Reject Share Retry".split()  # noqa: SIM905
ACCENTS = ("#1a73e8", "#188038", "#c5221f", "#8430ce", "#b06000", "#007b83")
PAPERS = {"light": ("#ffffff", "#f6f5f4", "#fafafa"), "dark": ("#1e1e1e", "#202124", "#2d2d2d")}
CONTROLS = {"button", "check", "radio", "switch", "link", "entry", "icon", "select", "slider"}
ICONS = ("edit-delete", "list-add", "window-close", "edit-find", "open-menu", "go-next")


@dataclass(frozen=True)
class Kind:
    name: str
    category: str
    held_out: bool
    build: Callable


KINDS: dict[str, Kind] = {}


def kind(category):
    """Registers a function that fills in a scene. Its file decides which set it is in."""

    def register(build):
        name = build.__name__.replace("_", "-")
        KINDS[name] = Kind(name, category, "held_out" in build.__module__, build)
        return build

    return register


class Scene:
    def __init__(self, kind, seed, theme, width, height):
        self.random = random.Random(f"{kind.name}:{seed}")
        self.between, self.pick = self.random.randint, self.random.choice
        self.theme, self.width, self.height = theme, width, height
        self.paper, self.accent = self.pick(PAPERS[theme]), self.pick(ACCENTS)
        self.ink = self.shade("#202124", "#e8eaed")
        self.panel = self.shade("#e9ebee", "#3a3d41")
        self.font = self.between(12, 15)
        # The action happens here, in the left half, so that there is always somewhere far away.
        self.x, self.y = self.between(260, width // 2 - 480), self.between(220, height - 400)
        self.widgets = []
        self.opening = []  # steps that run when the scene loads
        self.meanwhile = []  # steps that run between the model's look and its click
        self.target = None
        self.hits = True  # whether the click is meant to have an effect
        self.beside = False  # the click falls within 20 px of the target, not on it
        self.stale = False
        self.target_moves = False
        self.moving = []  # widgets that change on their own
        self.rest = None  # the widget that the pointer starts on
        self.prelude = []  # widgets that are clicked first, each with the seconds that follow
        self.earlier_clicks = 0
        self.monitors = 1
        kind.build(self)
        self._furnish()

    def shade(self, light, dark):
        return light if self.theme == "light" else dark

    def words(self, count):
        return " ".join(self.random.sample(WORDS, count)).capitalize()

    def verbs(self, count):
        return self.random.sample(VERBS, count)

    def far(self):
        """An offset into the right half of the screen."""
        x = self.between(self.width // 2 + 150, self.width - 420)
        return x - self.x, self.between(70, self.height - 300) - self.y

    def add(self, type_, dx=0, dy=0, w=0, h=0, **options):
        """Places a widget relative to the scene's origin. A size of 0 is the natural size."""
        name = f"w{len(self.widgets)}"
        place = {"x": self.x + dx, "y": self.y + dy, "w": w, "h": h}
        self.widgets.append({"id": name, "type": type_, **place, **options})
        if type_ in ("spinner", "progress", "video"):
            self.moving.append(name)
        return name

    def label(self, text, dx, dy, **options):
        return self.add("label", dx, dy, text=text, **options)

    def pad(self, dx=0, dy=0, **options):
        """A custom button with no pressed look or focus ring: only its handler shows."""
        css = f"background:{self.accent};color:#fff;border-radius:{self.between(0, 8)}px"
        options = {"text": self.pick(VERBS), "css": css, "centred": True} | options
        return self.add("box", dx, dy, self.between(72, 120), self.between(24, 38), **options)

    def card(self, dx=0, dy=0, fade=0, **options):
        """A panel that lights up under the pointer."""
        return self.add(
            *("box", dx, dy, self.between(180, 340), self.between(30, 70)),
            text=self.words(2),
            css=f"background:{self.panel};transition:background {fade}ms",
            hover=f"background:{self.shade('#c9d4e6', '#566070')}",
            **options,
        )

    def counter(self, dx, dy):
        """Shows a number, and returns the step that changes its last digit."""
        noun, number = self.words(1), self.between(1, 8)
        return ["text", self.label(f"{noun}: {number}", dx, dy), f"{noun}: {number + 1}"]

    def cycle(self, milliseconds, name, steps):
        self.moving.append(name)
        self.opening.append(["every", milliseconds, steps])

    def hit_or_miss(self):
        """Ticks a checkbox, or presses on the text under it."""
        self.hits = self.random.random() < 0.5
        box, text = self.add("check"), self.label(self.words(2), 0, 34)
        self.target = box if self.hits else text

    def maybe(self, step):
        """A handler for half of the scenes."""
        self.hits = self.random.random() < 0.5
        return [step] if self.hits else []

    def miss(self, target):
        self.target, self.hits, self.beside = target, False, True

    def spec(self):
        keys = ("theme", "paper", "ink", "font", "widgets", "opening")
        return {key: getattr(self, key) for key in keys}

    def _furnish(self):
        """Fills the rest of the window as an application would."""
        taken = [
            Rect(w["x"], w["y"], w["w"] or 320, w["h"] or 40).grow(40, 60) for w in self.widgets
        ]
        bar = f"background:{self.panel}"
        self.add("box", -self.x, -self.y, self.width, 44, text=self.words(3), css=bar)
        for y in range(70, self.height - 120, 130):
            for x in range(24, self.width - 400, 460):
                free = not any(Rect(x, y, 400, 90).overlaps(area) for area in taken)
                if free and self.random.random() < 0.7:
                    lines = "\n".join(self.words(5) for _ in range(self.between(2, 4)))
                    self.label(lines, x - self.x, y - self.y)
