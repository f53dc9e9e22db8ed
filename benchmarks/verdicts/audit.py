"""Checks a scene itself, without trueaim: slowly, from events and exact pixels."""

import time

from PIL import Image

from benchmarks.verdicts.examine import faults
from benchmarks.verdicts.stage import aim
from trueaim.aim.geometry import Rect

SETTLE_SECONDS = 0.7


def audit(stage, case, *, pictures=None):
    """Returns what is wrong with the scene."""
    scene = case.scene()
    stage.point_at(stage.corner)
    with stage.monitors(scene.monitors):
        bounds = stage.load(scene)
        stage.start(scene, bounds)
        point = aim(scene, bounds)
        if scene.stale:
            before = stage.grab()
            stage.app.run(scene.meanwhile)
            time.sleep(SETTLE_SECONDS)
        else:
            stage.app.run(scene.meanwhile)
            stage.point_at(point, wait=SETTLE_SECONDS)
            before = stage.grab()
            stage.press(wait=SETTLE_SECONDS)
        after = stage.grab()
    if pictures:
        pictures.mkdir(parents=True, exist_ok=True)
        Image.fromarray(after).save(pictures / f"{case.kind}-{case.seed}.png", compress_level=1)
    screen = Rect(0, 0, stage.desk.width, stage.desk.height)
    differs = (before != after).any(axis=2)
    if scene.stale:
        return [] if differs[bounds[scene.target].within(screen)].any() else ["the target stayed"]
    for w in scene.widgets:
        if w["id"] in scene.moving:
            # Hidden widgets have no allocation, and text may grow.
            area = Rect(
                *(stage.scale * side for side in (w["x"], w["y"], w["w"] or 90, w["h"] or 36))
            )
            differs[area.grow(3 * stage.scale).within(screen)] = False
    truth = stage.app.truth()
    found = faults(stage, scene, point, truth["presses"], truth["effects"] > 0)
    # A press dismisses the toolkit's own tooltip, which is no effect.
    tooltip = any("tooltip" in w for w in scene.widgets)
    if differs.any() != scene.hits and not (tooltip and not scene.hits):
        found.append(f"{differs.sum()} pixels changed")
    return found
