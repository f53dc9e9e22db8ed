"""The usual verdict rule, for comparison.

It replays the case, on the same pixel and with its own timing: sampling round trueaim's press
would deny the rule its wait for hover effects.
"""

import time

import cv2
import numpy as np

from trueaim.aim.geometry import Rect

HOVER_SECONDS, EFFECT_SECONDS = 0.23, 0.3
PATCH, PATCH_LEVELS = (200, 125), 20
THUMBNAIL, THUMBNAIL_LEVELS = 256, 26
SHARE = 0.002


def replay(stage, scene, start, point):
    stage.point_at(stage.corner)
    stage.load(scene)
    stage.point_at(start, wait=0.6 if scene.rest else 0)
    if scene.meanwhile:
        stage.app.run(scene.meanwhile)
        time.sleep(0.2)
    if scene.moving:
        time.sleep(scene.random.random())  # or a clock would always be at the same phase
    stage.point_at(point)
    for _ in range(scene.earlier_clicks + 1):
        time.sleep(HOVER_SECONDS)
        before = stage.grab()
        stage.press(wait=EFFECT_SECONDS)
    return changed(before, stage.grab(), point)


def changed(before, after, point):
    height, width = before.shape[:2]
    screen = Rect(0, 0, width, height)
    patch = point.around(*PATCH).slide_into(screen).within(screen)
    greys = [cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) for image in (before, after)]
    size = THUMBNAIL, THUMBNAIL * height // width
    thumbnails = [cv2.resize(grey, size, interpolation=cv2.INTER_AREA) for grey in greys]
    near = np.mean(cv2.absdiff(*(grey[patch] for grey in greys)) > PATCH_LEVELS)
    return bool(max(near, np.mean(cv2.absdiff(*thumbnails) > THUMBNAIL_LEVELS)) >= SHARE)
