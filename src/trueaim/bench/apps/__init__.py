"""Small targets in real applications at 4K and 5K. Truth is what the accessibility tree says.

A wrong press is one on another icon or column.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import product
from random import Random
from typing import NamedTuple

from trueaim.aim.geometry import Point, Rect
from trueaim.bench import live
from trueaim.bench.apps.witness import Node, Witness, need_libatspi, watching
from trueaim.bench.stage import Case, Score, Stage
from trueaim.clock import Clock

SCREENS = {"4K": (3840, 2160, 1), "5K": (5120, 2880, 1), "5K at 2x": (5120, 2880, 2)}
WORDS = """
    billing illicit minimum committee parallel shipment invoice terminal building millions
    filter balloon commute llama initial channel mirror window summary pattern library
""".split()  # noqa: SIM905
FONTS = ("Monospace 10", "Sans 10")
"""Carets get the second: in type of a fixed width, a model counts its way to any letter."""
BUTTONS = ("push button", "toggle button")
ANSWER_SECS = 0.5
"""A blind press returns at its verdict, which may be before the tree has caught up."""


class Goal(NamedTuple):
    instruction: str
    target: Rect
    score: Callable[[list[Point]], Score]
    """Takes the points that were pressed."""
    action: str = "click"


def icon(witness: Witness, nodes: list[Node], random: Random) -> Goal:
    """A press on another toolbar control has run another command, so it is wrong."""
    tools = [n for n in nodes if n.inside == "tool bar" and n.enabled and n.role in BUTTONS]
    names = Counter(node.name for node in tools)
    unlabelled = [node for node in tools if node.area.width < 1.2 * node.area.height]
    wanted = random.choice([node for node in unlabelled if node.name and names[node.name] == 1])

    def score(points: list[Point]) -> Score:
        pressed = [node for point in points for node in tools if node.area.holds(point)]
        wrong = sum(node != wanted for node in pressed)
        return Score(bool(pressed) and not wrong, wrong)

    return Goal(f'Click the toolbar\'s "{wanted.name}" icon.', wanted.area, score)


def caret(witness: Witness, nodes: list[Node], random: Random) -> Goal:
    """A caret in the wrong place does no harm, so only where it ends up counts."""
    editor = max((n for n in nodes if n.role == "text"), key=lambda node: node.area.area)
    lines = witness.ask("text", editor.id).split("\n")
    row = random.randrange(10)
    word = random.choice(lines[row].split())
    cut = random.randrange(1, len(word))
    offset = sum(len(line) + 1 for line in lines[:row]) + lines[row].index(word) + cut
    after = witness.area("character", editor.id, offset)
    return Goal(
        f'In line {row + 1}, put the caret between "{word[:cut]}" and "{word[cut:]}" of "{word}".',
        after.shift(-after.width // 2, 0),
        lambda _: Score(witness.ask("caret", editor.id) == offset, 0),
    )


def column_border(witness: Witness, nodes: list[Node], random: Random) -> Goal:
    # The last column takes up the slack, so its width says nothing.
    *columns, _ = [node for node in nodes if node.role == "table column header"]
    wanted = random.choice(columns)
    asked = f'Widen the "{wanted.name}" column by dragging the right border of its header.'
    return _widening(witness, asked, wanted, [node for node in columns if node != wanted])


def handle(witness: Witness, nodes: list[Node], random: Random) -> Goal:
    panes = (n for n in nodes if n.inside == "split pane" and n.role != "split pane")
    asked = "Widen the side pane by dragging the divider on its right."
    return _widening(witness, asked, next(panes), [])


def _widening(witness: Witness, instruction: str, wanted: Node, others: list[Node]) -> Goal:
    def score(_: list[Point]) -> Score:
        now = witness.area("area", wanted.id)
        resized = sum(witness.area("area", n.id).width != n.area.width for n in others)
        wrong = resized or int(now.x != wanted.area.x)
        return Score(now.width > wanted.area.width and not wrong, wrong)

    edge = Rect(wanted.area.right, wanted.area.y, 1, wanted.area.height)
    return Goal(instruction, edge, score, "drag")


TRIALS = (
    (icon, "gnumeric"),
    (icon, "mousepad"),
    (caret, "mousepad"),
    (caret, "geany"),
    (column_border, "thunar"),
    (handle, "thunar"),
    (handle, "geany"),
)
Chooser = Callable[[Witness, list[Node], Random], Goal]


def cases(seed: int, count: int) -> list[Case]:
    """Every trial comes up equally often on every screen. A longer run begins with a shorter."""
    live.need(*sorted({program for _, program in TRIALS}))
    need_libatspi()
    random, every = Random(seed), list(product(TRIALS, SCREENS))
    found: list[Case] = []
    while len(found) < count:
        for (choose, program), screen in random.sample(every, len(every)):
            groups = screen, choose.__name__.replace("_", " "), program
            stage = partial(open_stage, choose, program, screen, f"{seed} {len(found)}")
            found.append(Case(f"{len(found):04}", None, groups, stage))
    return found[:count]


@contextmanager
def open_stage(choose: Chooser, program: str, screen: str, seed: str) -> Iterator[Stage]:
    random, (width, height, scale) = Random(seed), SCREENS[screen]
    size = random.randint(1100, 2300), random.randint(700, 1300)
    files = _settings(*size, FONTS[choose is caret]) | {
        f"Work/{name}.txt": "".join(" ".join(random.sample(WORDS, 7)) + "\n" for _ in range(30))
        for name in ("notes", *random.sample(WORDS, 9))
    }
    with (
        live.running((width, height), files, GDK_SCALE=str(scale)) as (desktop, home),
        watching(desktop.env, scale) as witness,
    ):
        arguments = {
            "gnumeric": ["--no-splash", "--geometry={}x{}".format(*size)],
            "thunar": [str(home / "Work")],
        }
        desktop.launch([program, *arguments.get(program, [str(home / "Work/notes.txt")])])
        nodes = witness.settled(lambda nodes: any(node.role == "page tab" for node in nodes))
        goal, points = choose(witness, nodes, random), list[Point]()

        def score() -> Score:
            Clock().nap(ANSWER_SECS)
            return goal.score(points)

        engine = partial(live.open_engine, desktop.name, points.append)
        yield Stage(goal.instruction, engine, score, goal.target, (goal.action,))


def _settings(width: int, height: int, font: str) -> dict[str, str]:
    thunar = (
        ("default-view", "string", "ThunarDetailsView"),
        ("last-details-view-fixed-columns", "bool", "true"),
        ("last-details-view-column-widths", "string", ",".join(["140"] * 14)),
        ("last-window-width", "int", width),
        ("last-window-height", "int", height),
    )
    properties = ('<property name="{}" type="{}" value="{}"/>'.format(*each) for each in thunar)
    return {
        ".config/xfce4/xfconf/xfce-perchannel-xml/thunar.xml": (
            f'<channel name="thunar" version="1.0">{"".join(properties)}</channel>'
        ),
        ".config/glib-2.0/settings/keyfile": (
            "[org/xfce/mousepad/preferences/window]\ntoolbar-visible=true\n"
            "[org/xfce/mousepad/preferences/view]\nshow-line-numbers=true\n"
            f"use-default-monospace-font=false\nfont-name='{font}'\n"
            f"[org/xfce/mousepad/state/window]\nwidth=uint32 {width}\nheight=uint32 {height}\n"
        ),
        ".config/geany/geany.conf": (
            f"[geany]\ngeometry=-1;-1;{width};{height};0;\neditor_font={font}\n"
        ),
    }
