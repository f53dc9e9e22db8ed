"""A simulated pointer: it finds a coloured square in the image, then errs as it is told to.

The sizes of the errors follow published predictions of grounding models, where hits land a few
pixels from the centre and most misses lie hundreds of pixels away. It says nothing of any model.
"""

import math
from random import Random

from trueaim.aim.frames import Frame
from trueaim.aim.geometry import Point, Rect
from trueaim.bench.agents.task import Task
from trueaim.bench.layout import COLOURS
from trueaim.bench.sight import click, find_colour, picture, zoom
from trueaim.loop.desktop import Desktop
from trueaim.protocol.messages import Result

NEAR_ERROR = 2.5
"""The standard deviation along each axis, in pixels of the image looked at."""
FAR_ERROR, FAR_SHARE = (100, 400), 0.15
ZOOM = (104, 64)


def attempt(task: Task, desktop: Desktop) -> None:
    random = Random(task.seed)
    colour = next(COLOURS[word] for word in task.instruction.split() if word in COLOURS)

    def look(result: Result) -> tuple[Frame, Point] | None:
        frame = result.frame
        found = frame and find_colour(picture(frame), colour)
        return (frame, _err(found, frame, random)) if frame and found else None

    while aim := look(desktop.screenshot()):
        if "zoom" in task.actions:
            frame, point = aim
            area = point.around(*ZOOM).slide_into(Rect(0, 0, frame.width, frame.height))
            aim = look(zoom(desktop, frame, area))
        while aim:
            result = click(desktop, *aim)
            if result.verdict != "unchanged":
                return
            aim = look(result)


def _err(point: Point, frame: Frame, random: Random) -> Point:
    dx, dy = random.gauss(0, NEAR_ERROR), random.gauss(0, NEAR_ERROR)
    if frame.kind == "screenshot" and random.random() < FAR_SHARE:
        distance, angle = random.uniform(*FAR_ERROR), random.uniform(0, math.tau)
        dx, dy = distance * math.cos(angle), distance * math.sin(angle)
    bounds = Rect(0, 0, frame.width, frame.height)
    return bounds.nearest(Point(round(point.x + dx), round(point.y + dy)))
