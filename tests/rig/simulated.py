"""A simulated desktop on a virtual clock, for testing waiting logic without waiting."""

import cv2
import numpy as np

from trueaim import Desktop, View
from trueaim.aim.geometry import Monitor, Point, Rect
from trueaim.backend import Backend
from trueaim.bench.memory import VirtualClock
from trueaim.capture import Capture
from trueaim.input import Input
from trueaim.loop.engine import Engine
from trueaim.system import System

AREA = Rect(0, 0, 640, 400)


class Simulated(Capture, Input, System):
    """Each painter draws on the screen from this object's state, at 60 frames a second."""

    work = 0.0
    """How long the application is busy after the first press."""

    def __init__(self, *painters):
        self.painters, self.clock = list(painters), VirtualClock()
        self.clock.nap(100)
        self.pointer, self.moved_at = Point(5, 5), 0.0
        self.pressed, self.events = [], []
        backend = Backend("simulated", self, self, self, lambda: None)
        self.engine = Engine(lambda: backend, clock=self.clock, threads=False)
        self.desktop = Desktop(self.engine, View())

    @property
    def now(self):
        return int(self.clock.now() * 60) / 60

    def since_press(self):
        return self.now - self.pressed[-1] if self.pressed else -1

    def think(self, seconds):
        """Does what the mirror's thread would while a model thinks."""
        end = self.clock.now() + seconds
        while self.clock.now() < end:
            self.clock.nap(0.04)
            self.engine.session.mirror.look(learn=True)

    def cpu_meter(self, point):
        return lambda: (
            min(max(0, self.clock.now() - self.pressed[0]), self.work) if self.pressed else 0
        )

    def monitors(self):
        return [Monitor("only", AREA)]

    def grab(self, area):
        canvas = np.full((AREA.height, AREA.width, 4), 255, np.uint8)
        for paint in self.painters:
            paint(self, canvas)
        return canvas[area.within(AREA)].copy()

    def wait_for_damage(self, timeout):
        self.clock.nap(min(timeout, 0.008))

    def move(self, to):
        self.pointer, self.moved_at = to, self.clock.now()

    def position(self):
        return self.pointer

    def button(self, button, down, nth=1):
        self.events.append((button, down))
        if down:
            self.pressed.append(self.clock.now())

    def scroll(self, direction):
        self.events.append((direction, True))

    def key(self, key, down):
        self.button(key, down)

    def type(self, text, stops=()):
        self.events.append((text, True))
        yield len(text)


def fill(canvas, box, colour):
    canvas[Rect(*box).within(AREA)][..., :3] = colour


def write(canvas, text, x, y, colour=(0, 0, 0)):
    cv2.putText(canvas, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (*colour, 255), 1, cv2.LINE_AA)
