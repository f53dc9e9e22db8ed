"""Random tool calls, each with the events that the page must see if it is carried out."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from benchmarks.endurance.stage import DEAD, FIELD, NAMES, ROWS

ASCII = "".join(map(chr, range(32, 127))) + "\n"
ALPHABETS = [ASCII, ASCII, ASCII, "abc XYZ äöüßéèñç€", "привет МИР λόγος", "日本語한글 😀🎯 az"]
CHORDS = ["home", "end", "pagedown", "f2", "shift+end", "ctrl+b", "ctrl+shift+y", "ctrl+z"]
BAD = [
    ("mouse_click", {"x": 300}),
    ("mouse_click", {"x": 99999, "y": 400}),
    ("mouse_click", {"x": -1, "y": 400}),
    ("mouse_click", {"x": "left", "y": 400}),
    ("mouse_click", {"x": 0.5, "y": 0.5}),
    ("mouse_click", {"x": 300, "y": 300, "count": 9}),
    ("mouse_click", {"x": 300, "y": 300, "frame": "nowhere1"}),
    ("mouse_click", {"x": 300, "y": 300, "modifiers": ["ctrl", "q"]}),
    ("mouse_click", {"x": 300, "y": 300, "force": True}),
    ("mouse_drag", {"start_x": 300, "start_y": 300, "end_x": 99999, "end_y": 300}),
    ("mouse_button", {"state": "up"}),
    ("mouse_scroll", {"direction": "sideways"}),
    ("keyboard_type", {"text": ""}),
    ("keyboard_type", {"text": "abc\x1b"}),
    ("keyboard_type", {"text": "a" * 10_001}),
    ("keyboard_press", {"keys": "ctrl+nosuchkey"}),
    ("keyboard_press", {"keys": {"ctrl": 1}}),
    ("screenshot", {"display": 7}),
    ("zoom", {"x": 10, "y": 10, "width": 0, "height": 10}),
    ("window_set", {"window": "nothing"}),
    ("wait", {"seconds": -1}),
    ("no_such_tool", {}),
    ("steps", {"steps": [{"action": "click", "x": 300, "y": 500}, {"action": "fly"}]}),
]


@dataclass
class Call:
    tool: str
    arguments: dict = field(default_factory=dict)
    events: list = field(default_factory=list)
    verdict: str = "changed"
    """What the page's own rules make true, if the call gets a verdict."""
    steps: list = field(default_factory=list)
    must_refuse: bool = False
    cancelled: bool = False
    reply: dict | None = None

    @property
    def facts(self):
        return (self.reply or {}).get("result", {}).get("_meta", {}).get("trueaim", {})

    @property
    def parts(self):
        """A list's steps as calls, each with its own part of the reply. Otherwise, itself."""
        if "steps" not in self.facts:
            return [self]
        told = [({} if s["ran"] else {"refusal": "skipped"}) | s for s in self.facts["steps"]]
        replies = [{"result": {"_meta": {"trueaim": facts}}} for facts in told]
        return [replace(step, reply=reply) for step, reply in zip(self.steps, replies, strict=True)]


class Picture(NamedTuple):
    """A frame, by the area that was asked for and not by what the server says of it."""

    frame: str
    area: tuple
    scale: int = 1

    def spot(self, random, margin=(0, 0), within=FIELD):
        """A screen pixel within that area, and coordinates in this frame that name it."""
        pixel, given = [], []
        for axis in (0, 1):
            start, size = self.area[axis], self.area[axis + 2]
            end = min(start + size, within[axis] + within[axis + 2]) - margin[axis]
            pixel.append(random.randrange(max(start, within[axis]), end))
            given.append((pixel[-1] - start) * self.scale + int(random.random() * self.scale))
        return pixel, given

    def aim(self, random, within=FIELD):
        pixel, (x, y) = self.spot(random, within=within)
        return "{},{}".format(*pixel), {"x": x, "y": y, "frame": self.frame}


def click(random, picture):
    at, aim = picture.aim(random)
    button = random.choice(["left", "left", "left", "right", "middle"])
    count = random.choice([1, 1, 1, 1, 2, 3])
    modifiers = random.choice([[], [], [], ["ctrl"], ["shift"], ["ctrl", "shift"]])
    events = [f"press {'+'.join([*modifiers, button])} {at}", f"release {button} {at}"] * count
    return Call(
        "mouse_click", aim | {"button": button, "count": count, "modifiers": modifiers}, events
    )


def miss(random, picture):
    at, aim = picture.aim(random, DEAD)
    return Call("mouse_click", aim, [f"press left {at}", f"release left {at}"], "unchanged")


def label(random, picture):
    name = random.choice(NAMES + ROWS)
    words = {"label": name} if name in NAMES else {"label": "Delete", "near": name}
    events = [f"press left {name}", f"release left {name}"]
    return Call("mouse_click", words | {"frame": picture.frame}, events)


def unclear_label(_, picture):
    return Call("mouse_click", {"label": "Delete", "frame": picture.frame}, must_refuse=True)


def absent_label(_, picture):
    return Call("mouse_click", {"label": "Archive all", "frame": picture.frame}, must_refuse=True)


def steps(random, picture):
    """A list, of which no step after a miss may run."""
    makers = random.choices(list(IN_LISTS), list(IN_LISTS.values()), k=random.randint(2, 6))
    parts = [make(random, picture) for make in makers]
    for part in parts[makers.index(miss) + 1 :] if miss in makers else ():
        part.must_refuse = True
    listed = [
        {"action": part.tool.partition("_")[2]}
        | {name: value for name, value in part.arguments.items() if name != "frame"}
        for part in parts
    ]
    events = [event for part in parts if not part.must_refuse for event in part.events]
    return Call("steps", {"steps": listed, "frame": picture.frame}, events, steps=parts)


def drag(random, picture):
    (start, first), (end, last) = picture.aim(random), picture.aim(random)
    ends = {"start_x": first["x"], "start_y": first["y"], "end_x": last["x"], "end_y": last["y"]}
    arguments = ends | {"frame": picture.frame, "modifiers": ["shift"]}
    return Call("mouse_drag", arguments, [f"press shift+left {start}", f"release left {end}"])


def move(random, picture):
    return Call("mouse_move", picture.aim(random)[1])


def scroll(random, picture):
    direction, amount = random.choice(["up", "down", "left", "right"]), random.randint(1, 5)
    at, aim = picture.aim(random)
    arguments = aim | {"direction": direction, "amount": amount}
    return Call("mouse_scroll", arguments, [f"wheel {direction} {at}"] * amount)


def write(random, _, longest=20):
    text = "".join(random.choices(random.choice(ALPHABETS), k=random.randint(1, longest)))
    return Call("keyboard_type", {"text": text}, [f"text {character}" for character in text])


def write_much(random, picture):
    return write(random, picture, 300)


def press(random, _):
    keys, repeat = random.choice(CHORDS), random.choice([1, 1, 1, 3])
    return Call("keyboard_press", {"keys": keys, "repeat": repeat}, [f"key {keys}"] * repeat)


def hold(*_):
    return Call("keyboard_press", {"keys": "ctrl+shift", "hold_seconds": 0.5})


def wait(random, _):
    return Call("wait", {"seconds": 0.02, "until": random.choice(["time", "change", "still"])})


def fence():
    """Does nothing, but has a reply."""
    return Call("wait", {"seconds": 0.01, "show": "none"})


def windows(*_):
    return Call("window_list")


def clipboard(random, _):
    return Call("clipboard", random.choice([{}, {"text": str(random.random())}]))


def bad(random, _):
    return Call(*random.choice(BAD), must_refuse=True)


IN_LISTS = {click: 8, write: 4, press: 3, scroll: 2, label: 2, miss: 1}
OVER_VNC = {click: 16, drag: 1, move: 4, scroll: 4, write: 8, press: 6, label: 3, steps: 3}
OVER_VNC |= {wait: 3, bad: 16}
LOCAL = OVER_VNC | {windows: 8, clipboard: 8}
LASTING = [drag, write_much, hold, steps]
