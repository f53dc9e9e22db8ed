"""Runs one case through trueaim as a model would, and again under the threshold rule."""

import math
import time
from dataclasses import dataclass, field

from PIL import Image

import trueaim
from benchmarks.verdicts import threshold
from benchmarks.verdicts.cases import Case
from benchmarks.verdicts.stage import aim
from trueaim.aim.geometry import Point

# Below this many pixels in the screenshot, a model is told to zoom.
TINY = 14


@dataclass
class Outcome:
    case: Case
    expected: str  # changed, unchanged or refused
    got: str  # a verdict, or refused
    text: str
    seconds: float
    target_moves: bool
    named_first: bool | None = None
    rule: str | None = None
    unsound: list[str] = field(default_factory=list)

    @property
    def right(self):
        return self.got == self.expected or (self.got == "uncertain" and self.target_moves)


def examine(stage, case, *, rule=True, pictures=None):
    scene = case.scene()
    stage.point_at(stage.corner)
    # A connection per case keeps cases apart. It sees the scene load, as it would a new page.
    with stage.monitors(scene.monitors), trueaim.connect(stage.desk.name) as desktop:
        desktop.screenshot()
        bounds = stage.load(scene)
        start, point = stage.start(scene, bounds), aim(scene, bounds)
        shot = desktop.screenshot().frame
        desktop.move(*shot.from_screen(start), shot, show="none")
        frame = _look(desktop, scene, bounds[scene.target], point)
        seen = stage.grab() if pictures else None
        _think(stage, scene)
        before = stage.grab() if pictures else None
        x, y = frame.from_screen(point)
        point = frame.to_screen(x, y)
        for widget, pause in scene.prelude:
            same = widget == scene.target
            desktop.click(
                *((x, y, frame) if same else (*shot.from_screen(bounds[widget].centre), shot))
            )
            time.sleep(pause)
        for _ in range(scene.earlier_clicks + 1):
            earlier, began = stage.app.truth(), time.perf_counter()
            result = desktop.perform("click", {"x": x, "y": y, "frame": frame.id})
            seconds = time.perf_counter() - began
            if result.verdict != "changed":
                break
        truth = _heard(stage, earlier, result)
        if pictures:
            _save(pictures, case, result, seen=seen, before=before, after=stage.grab())

    effect = truth["effects"] > earlier["effects"]
    presses = truth["presses"][len(earlier["presses"]) :]
    outcome = Outcome(
        case,
        expected="refused" if scene.stale else verdict(effect if presses else scene.hits),
        got=_answer(result, presses, scene),
        text=result.text,
        seconds=seconds,
        target_moves=scene.target_moves,
    )
    if not scene.stale and not result.refusal:
        outcome.unsound = faults(stage, scene, point, presses, effect)
        if scene.beside:
            first = result.nearby and result.frame.to_screen(result.nearby[0].x, result.nearby[0].y)
            outcome.named_first = bool(first) and bounds[scene.target].holds(first)
        if rule:
            outcome.rule = verdict(threshold.replay(stage, scene, start, point))
    return outcome


def verdict(changed):
    return "changed" if changed else "unchanged"


def faults(stage, scene, point, presses, effect):
    """The ways in which the application's events differ from what the scene meant."""
    found = []
    if len(presses) != 1 or math.dist(presses[0], point) > stage.scale * 1.5:
        found.append(f"aimed at {tuple(point)}, and the application was pressed at {presses}")
    if effect != scene.hits:
        found.append("a handler ran" if effect else "no handler ran")
    return found


def _answer(result, presses, scene):
    """A stale target counts as refused only with no press, and with a fresh frame."""
    if not result.refusal:
        return result.verdict
    if presses:
        return "pressed, then refused"
    return "refused with no frame" if scene.stale and not result.frame else "refused"


def _look(desktop, scene, target, point):
    shot = desktop.screenshot().frame
    tiny = min(target.size) * shot.scale < TINY
    if not (scene.random.random() < 0.3 or tiny or scene.beside):
        return shot
    area = point.around(scene.between(240, 400), scene.between(150, 240)).slide_into(shot.region)
    corner = shot.from_screen(Point(area.x, area.y))
    return desktop.zoom(*corner, *shot.size_from_screen(*area.size), shot).frame


def _think(stage, scene):
    seconds = scene.random.uniform(*((1.2, 2.5) if scene.moving else (0.2, 0.5)))
    if scene.meanwhile:
        time.sleep(seconds / 3)
        stage.app.run(scene.meanwhile)
    time.sleep(seconds)


def _heard(stage, earlier, result):
    """The application's log. A press that is still on its way gets a moment to arrive."""
    truth = stage.app.truth()
    if truth["effects"] == earlier["effects"] and result.verdict != "unchanged":
        time.sleep(0.15)
        return stage.app.truth()
    return truth


def _save(folder, case, result, **screens):
    folder.mkdir(parents=True, exist_ok=True)
    stem = f"{case.kind}-{case.seed}"
    for name, screen in screens.items():
        Image.fromarray(screen).save(folder / f"{stem}-{name}.png", compress_level=1)
    if result.frame:
        (folder / f"{stem}-result.png").write_bytes(result.frame.png)
