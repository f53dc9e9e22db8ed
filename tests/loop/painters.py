"""Scenes for the simulated desktop."""

import math
import random

import cv2

from tests.rig.simulated import Simulated, fill, write
from trueaim.aim.geometry import Rect

BUTTON = Rect(260, 180, 90, 28)


def effect(box=(500, 60, 3, 3), colour=0, delay=0.02):
    def paint(world, canvas):
        if world.pressed and world.now - world.pressed[0] >= delay:
            fill(canvas, box, colour)

    return paint


def slow_fade(world, canvas):
    fill(canvas, (400, 300, 200, 30), 255 - int(20 * min(1, max(0, world.since_press()) / 2)))


def very_slow_fade(world, canvas):
    fill(canvas, (400, 300, 200, 30), 255 - int(10 * max(0, world.since_press()) ** 2))


def spinner(world, canvas):
    angle = world.now * 360 % 360
    cv2.ellipse(canvas, (480, 60), (12, 12), angle, 0, 100, (40, 40, 40, 255), 3)


def clock(world, canvas):
    write(canvas, f"12:{int(world.now + 0.1) % 60:02}", 40, 380)


def caret(world, canvas):
    if world.now % 1 < 0.5:
        fill(canvas, (100, 40, 1, 16), 0)


def quotes(world, canvas):
    """A table in which one cell after another changes, in no regular order."""
    ticks = random.Random(3).choices(range(24), k=int((world.now - 99) * 6))
    for cell in range(24):
        write(canvas, f"{50 + ticks.count(cell)}", 380 + cell % 3 * 90, 220 + cell // 3 * 22)


def ball(world, canvas):
    x, y = 320 + 280 * math.sin(world.now), 330 + 30 * math.cos(3 * world.now)
    cv2.circle(canvas, (int(x), int(y)), 9, (200, 0, 0, 255), -1)


def hover_fade(world, canvas):
    share = min(1, max(0, world.now - world.moved_at) / 0.3) if BUTTON.holds(world.pointer) else 0
    fill(canvas, BUTTON, 230 - int(60 * share))


def tooltip(world, canvas):
    if BUTTON.holds(world.pointer) and world.now - world.moved_at > 0.3:
        fill(canvas, (300, 215, 120, 22), 60)


def labelled(label=lambda world: "Save", box=lambda world: BUTTON, shade=lambda world: (225, 0)):
    def paint(world, canvas):
        face, ink = shade(world)
        fill(canvas, box(world), face)
        write(canvas, label(world), box(world).x + 22, box(world).y + 19, (ink,) * 3)

    return paint


def click(*painters, think=2.2, at=BUTTON.centre):
    world = Simulated(*painters)
    world.desktop.screenshot()
    world.think(think)
    return world, world.desktop.click(*at)


DISTRACTORS = [spinner, clock, caret, ball, hover_fade, tooltip]


def ants(world, canvas):
    for step in range(int(world.now * 5) % 8, 300, 8):
        for y in (100, 300):
            fill(canvas, (150 + step, y, 4, 1), 0)
        for x in (150, 453):
            fill(canvas, (x, 100 + step * 2 // 3, 1, 3), 0)


def later(world):
    return world.now > 101


def rows(buttons):
    def paint(world, canvas):
        for index in range(-3, 4):
            write(canvas, f"Order {1040 + index + later(world)}", 20, 199 + 34 * index)
            if index in buttons:
                labelled(box=lambda _, index=index: BUTTON.shift(0, 34 * index))(world, canvas)

    return paint
