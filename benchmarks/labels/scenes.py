"""Real applications with their menus and dialogs open, and the labels that each one shows."""

import json
import random
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks.hazards.programs import new_name, write_file
from benchmarks.workplace import workplace
from trueaim.aim.geometry import Rect
from trueaim.clock import Clock

TUNED = {
    "writer": (["soffice", "--writer", "--nologo"], "alt+shift+p"),
    "thunar": (["thunar", "files"], "ctrl+shift+n"),
    "keepassxc": (["keepassxc"], "ctrl+comma"),
    "galculator": (["galculator"], None),
    "mousepad": (["mousepad"], "ctrl+o"),
    "widget-factory": (["gtk3-widget-factory"], None),
    "qt5ct": (["qt5ct"], None),
    "calc": (["soffice", "--calc", "--nologo"], "ctrl+1"),
    "geany": (["geany", "--new-instance", "--no-terminal"], "ctrl+alt+p"),
    "featherpad": (["featherpad"], "ctrl+shift+p"),
    "pcmanfm-qt": (["pcmanfm-qt", "files"], "ctrl+shift+n"),
}
SET_ASIDE = {
    "gnumeric": (["gnumeric"], "ctrl+1"),
    "abiword": (["abiword"], "ctrl+d"),
    "pluma": (["pluma"], "ctrl+h"),
    "qterminal": (["qterminal"], None),
    "qpdfview": (["qpdfview"], "ctrl+o"),
    "ristretto": (["ristretto"], None),
    "xarchiver": (["xarchiver"], "ctrl+o"),
    "speedcrunch": (["speedcrunch"], None),
    "xfce4-terminal": (["xfce4-terminal", "--disable-server"], "ctrl+shift+s"),
    "kcalc": (["kcalc"], None),
    "sqlitebrowser": (["sqlitebrowser"], None),
}
SCREENS = {"1080p": (1920, 1080, 1), "4K": (3840, 2160, 2)}
WORDED = {
    *("menu", "menu item", "check menu item", "radio menu item", "check box", "radio button"),
    *("page tab", "table cell", "table column header", "column header", "list item", "tree item"),
}
BUTTONS = {"push button", "toggle button"}


@dataclass
class Thing:
    role: str
    name: str
    area: Rect
    whole: bool
    menus: int
    """How many menus it is inside."""

    def holds(self, point):
        """GTK leaves the indent out of a row's cell, though a heading's words start there."""
        return self.area.grow(self.area.height * (self.role == "table cell"), 0).holds(point)

    def shows_its_name(self, scale):
        """An icon has a name too. Words need room: at least 4 px a letter, in a wide shape."""
        room = self.area.width >= 4 * scale * len(self.name) and self.area.height >= 10 * scale
        wide = self.area.width > 1.5 * self.area.height or len(self.name) == 1
        return self.whole and room and wide and self.role in WORDED | BUTTONS


def things(desk, scale):
    with suppress(subprocess.CalledProcessError):
        found = json.loads(desk.run("/usr/bin/python3", Path(__file__).parent / "witness.py"))
        # LibreOffice also describes a menu bar that it does not draw, after the one that it does.
        firsts = {t["name"]: t for t in reversed(found) if t["role"] == "menu" and not t["menus"]}
        return [
            Thing(
                t["role"],
                t["name"],
                Rect.between(*(scale * n for n in t["edges"])),
                t["whole"],
                t["menus"],
            )
            for t in found
            if t["role"] != "menu" or t["menus"] or firsts[t["name"]] is t
        ]
    return []


def scenes(name, screen, dark):
    """Yields the desk, what shows on top, and the title of the menu, if it is one."""
    (command, dialog_key), (*size, scale) = (TUNED | SET_ASIDE)[name], SCREENS[screen]
    with workplace(*size, scale, dark) as (desk, home):
        (home / "files").mkdir()
        dice = random.Random(name)
        for _ in range(12):
            write_file(home / "files" / f"{new_name(dice)}.txt", dice)
        desk.spawn(*command, cwd=home)
        if not Clock().wait_for(lambda: things(desk, 1), 60, every=1):
            print(f"{name} at {screen} describes nothing, so it is left out.", flush=True)
            return
        time.sleep(3)
        look = partial(_once_new, desk, _points_to_pixels(desk, scale))
        shown = look([], in_menu=False)
        # LibreOffice places all that is under its menu bar too high, so that gives no truth.
        yield desk, [t for t in shown if command[0] != "soffice" or t.role == "menu"], None
        top = min(thing.area.y for thing in shown)
        for menu in [t for t in shown if t.role in ("menu", "menu item") and t.area.y < top + 20]:
            desk.run("xdotool", "mousemove", *map(str, menu.area.centre), "click", "1")
            yield desk, look([], in_menu=True), menu
            desk.run("xdotool", *["key", "Escape", "sleep", "0.4"] * 3)
        if dialog_key:
            desk.run("xdotool", "key", dialog_key)
            yield desk, look(shown, in_menu=False), None


def _once_new(desk, scale, earlier, in_menu):
    """What shows, once it differs from what did and has stopped changing."""
    last = None
    for _ in range(8):
        time.sleep(0.7)
        now = [thing for thing in things(desk, scale) if bool(thing.menus) == in_menu]
        if now and now == last and now != earlier:
            return now
        last = now
    return []


def _points_to_pixels(desk, scale):
    """Some toolkits give positions in pixels, and others in points."""
    return (
        scale
        if min(thing.area.height for thing in things(desk, 1) if thing.area.height > 9) < 30
        else 1
    )
