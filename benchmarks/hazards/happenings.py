"""What can happen to a control of a real application between a look and a press."""

import random
import time
from dataclasses import dataclass

from benchmarks.hazards.programs import Application, new_name, write_file

SETTLE = 0.35
"""Seconds for an application to draw what has happened."""


def area(control):
    return control["box"][2] * control["box"][3]


def soon(probe):
    """Gives a dialog time to open, or a file manager time to show a change."""
    deadline = time.monotonic() + 1.5
    while not (value := probe()) and time.monotonic() < deadline:
        time.sleep(0.1)
    return value


@dataclass
class Case:
    """A target, and the things that can happen to it."""

    app: Application
    dice: random.Random
    controls: list
    target: dict | None = None
    point: tuple = ()

    def aim(self):
        """Chooses a control that shows. A cell must have words, or nothing tells it from others."""
        tables = self._with_role("table")
        if tables and self.dice.random() < 0.6:
            [control] = self.dice.choices(tables, map(area, tables))
        else:
            control = self.dice.choice(self.controls)
        if control["role"] == "table":
            found = self._cell_in(control)
            self.point, self.target = found or ((), None)
        else:
            self.point = self._point_in(control)
            there = self.app.ask("at", *self.point)
            self.target = there if there and there["identity"] == control["identity"] else None
        return self.target

    def choose_happening(self, harmful):
        cell, program = self.target["role"] == "cell", self.app.program
        main = cell and self._in_main_table(self.point)
        files = main and program.shows_files
        if harmful:
            possible = {
                # A move nearly always hits, so it would crowd out the rest.
                self.moved: self.dice.random() < 0.25,
                self.resized: True,
                self.dialog: program.dialog_key and self.dice.random() < 0.5,
                self.tab: self._with_role("page tab"),
                self.scrolled: cell,
                self.sorted: main and self._with_role("header"),
                self.file_added: files,
                self.file_removed: files,
                self.file_renamed: files,
            }
        else:
            possible = {
                self.nothing: True,
                self.hovered: True,
                self.hovered_elsewhere: True,
                self.focus_moved: self._with_role("text", "push button", "check box"),
                self.selected: main,
                self.other_file_grew: files,
            }
        return self.dice.choice([happening for happening, can in possible.items() if can])

    def moved(self):
        x, y = self.dice.randint(160, 240), self.dice.randint(50, 150)
        self.app.xdotool("windowmove", self.app.window, x, y)

    def resized(self):
        width, height = self.dice.randint(900, 1500), self.dice.randint(600, 850)
        self.app.xdotool("windowsize", self.app.window, width, height)

    def dialog(self):
        self.app.xdotool("key", self.app.program.dialog_key)
        if not soon(lambda: self.app.ask("windows") > 1):
            return
        time.sleep(SETTLE)
        x, y = (max(0, n - self.dice.randint(40, 90)) for n in self.point)
        self.app.xdotool("getactivewindow", "windowmove", x, y)

    def tab(self):
        tab = self.dice.choice(self._with_role("page tab"))
        x, y, _, height = tab["box"]
        self.app.click((x + 8, y + height // 2))  # Well away from a close button.

    def scrolled(self):
        wheel = ("--repeat", self.dice.randint(1, 3), "--delay", 10, self.dice.choice((4, 5)))
        self.app.xdotool("mousemove", *self.point, "click", *wheel)

    def sorted(self):
        self.app.click(self._point_in(self.dice.choice(self._with_role("header"))))

    def file_added(self):
        write_file(self.app.files / f"{new_name(self.dice)}.txt", self.dice)
        soon(self.is_stale)

    def file_removed(self):
        self.dice.choice(self._files()).unlink()
        soon(self.is_stale)

    def file_renamed(self):
        own = [path for path in self._files() if path.name in self.target["identity"]]
        for path in own[:1]:
            path.rename(path.with_stem(new_name(self.dice)))
            soon(self.is_stale)

    def nothing(self):
        pass

    def hovered(self):
        self.app.xdotool("mousemove", *self.point)

    def hovered_elsewhere(self):
        self.app.xdotool("mousemove", *self._point_in(self.dice.choice(self.controls)))

    def focus_moved(self):
        control = self.dice.choice(self._with_role("text", "push button", "check box"))
        self.app.ask("focus", *self._point_in(control))

    def selected(self):
        x, y = self.point[0], self.point[1] + self.dice.randint(-4, 4) * self.target["box"][3]
        there = self.app.ask("at", x, y)
        if there and there["role"] == "cell" and self._in_main_table((x, y)):
            self.app.click((x, y))

    def other_file_grew(self):
        others = [path for path in self._files() if path.name not in self.target["identity"]]
        write_file(self.dice.choice(others), self.dice)
        time.sleep(0.7)

    def close_dialog(self):
        self.app.xdotool("key", "Escape")
        if not soon(lambda: self.app.ask("windows") == 1):
            raise RuntimeError("a dialog stayed open")
        time.sleep(SETTLE)

    def is_stale(self):
        there = self.app.ask("at", *self.point)
        return not there or there["identity"] != self.target["identity"]

    def _in_main_table(self, point):
        """A click in a side bar would change the whole view."""
        x, y, width, height = max(self._with_role("table"), key=area)["box"]
        return x <= point[0] < x + width and y <= point[1] < y + height

    def _files(self):
        return sorted(self.app.files.iterdir())

    def _with_role(self, *roles):
        return [control for control in self.controls if control["role"] in roles]

    def _point_in(self, control, margin=0.3):
        x, y, width, height = control["box"]
        across, down = (self.dice.uniform(margin, 1 - margin) for _ in range(2))
        return round(x + across * width), round(y + down * height)

    def _cell_in(self, table):
        cell = self.app.ask("at", *self._point_in(table, margin=0.05))
        if not cell or not cell.get("words"):
            return None
        x, y, width, height = cell["box"]
        point = x + min(width // 2, self.dice.randint(25, 60)), y + height // 2
        return (point, cell) if self.app.ask("at", *point) == cell else None
