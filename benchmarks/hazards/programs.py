"""Real applications, each on a desk of its own with a throwaway home."""

import json
import os
import random
import shutil
import tempfile
import time
import wave
from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

from tests.rig.accessible import AccessibleDesk
from tests.rig.desk import PIPES, eventually

THINGS = ["budget", "invoice", "notes", "report", "summary", "agenda", "draft", "letter", "plan"]
XTEST = "Virtual core XTEST pointer"


def write_file(path, dice):
    path.write_text("words\n" * dice.randint(1, 900), encoding="utf-8")
    os.utime(path, (0, dice.randint(1_500_000_000, 1_700_000_000)))


def new_name(dice):
    return f"{dice.choice(THINGS)}-{dice.randint(1, 999)}"


def configure(home, name, text):
    path = home / ".config" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def start_pcmanfm(desk, home, dice):
    settings = "[FolderView]\nMode=detailed\n[System]\nFallbackIconThemeName=Adwaita\n"
    configure(home, "pcmanfm-qt/default/settings.conf", settings)
    desk.spawn("pcmanfm-qt", home / "files", env=reading_settings(desk, home))


def start_geany(desk, home, dice):
    sources = [home / f"{thing}.py" for thing in THINGS[:5]]
    for source in sources:
        names = (new_name(dice).replace("-", "_") for _ in range(70))
        source.write_text("".join(f"def {name}():\n    pass\n" for name in names), encoding="utf-8")
    desk.spawn("geany", "--new-instance", "--no-terminal", "--no-plugins", *sources)


def start_keepassxc(desk, home, dice):
    def entry():
        fields = {"Title": new_name(dice), "UserName": new_name(dice), "Notes": dice.choice(THINGS)}
        texts = (f"<String><Key>{k}</Key><Value>{v}</Value></String>" for k, v in fields.items())
        return f"<Entry>{''.join(texts)}</Entry>"

    def group(name, inner=""):
        return f"<Group><Name>{name}</Name>{''.join(entry() for _ in range(45))}{inner}</Group>"

    source, vault, key = (home / name for name in ("vault.xml", "vault.kdbx", "vault.key"))
    root = group("Vault", "".join(map(group, THINGS[:4])))
    source.write_text(f"<KeePassFile><Root>{root}</Root></KeePassFile>", encoding="utf-8")
    desk.run("keepassxc-cli", "import", "-t", "100", "--set-key-file", key, source, vault)
    settings = "[General]\nUpdateCheckMessageShown=true\n[GUI]\nCheckForUpdates=false\n"
    configure(home, "keepassxc/keepassxc.ini", settings)
    desk.spawn("keepassxc", "--keyfile", key, vault, env=reading_settings(desk, home))


def start_xarchiver(desk, home, dice):
    desk.spawn("xarchiver", shutil.make_archive(str(home / "files"), "gztar", home / "files"))


def start_featherpad(desk, home, dice):
    desk.spawn("featherpad", "--standalone", *sorted((home / "files").iterdir())[:6])


def start_pluma(desk, home, dice):
    desk.spawn("pluma", *sorted((home / "files").iterdir())[:6])


def reading_settings(desk, home):
    """An environment in which a program finds what `configure` wrote."""
    return desk.env | {"XDG_CONFIG_HOME": str(home / ".config"), "GSETTINGS_BACKEND": "keyfile"}


def start_caja(desk, home, dice):
    # No path buttons: each change of tab makes them anew, which libatspi takes for other controls.
    choices = "default-folder-viewer='list-view'\nalways-use-location-entry=true\n"
    settings = f"[org/mate/caja/preferences]\n{choices}"
    configure(home, "glib-2.0/settings/keyfile", settings)
    (home / "older").mkdir()
    for _ in range(40):
        write_file(home / "older" / f"{new_name(dice)}.md", dice)
    folders = home / "files", home / "older"
    desk.spawn("caja", "--no-desktop", "--tabs", *folders, env=reading_settings(desk, home))


def start_archiver(desk, home, dice):
    desk.spawn("lxqt-archiver", shutil.make_archive(str(home / "files"), "zip", home / "files"))


def start_appfinder(desk, home, dice):
    """With a menu of its own, so that the list is the same everywhere and launches nothing."""
    for number in range(60):
        kind = dice.choice(THINGS)
        entry = f"[Desktop Entry]\nType=Application\nExec=true\nName={new_name(dice)}\n"
        configure(home, f"menus/own/{number}.desktop", f"{entry}Comment=Open the {kind}\n")
    menu = "<Menu><Name>All</Name><AppDir>own</AppDir><Include><All/></Include></Menu>"
    configure(home, "menus/own-applications.menu", menu)
    env = reading_settings(desk, home) | {"XDG_MENU_PREFIX": "own-"}
    desk.spawn("xfce4-appfinder", "--disable-server", env=env)


def start_qdirstat(desk, home, dice):
    # With few columns, as libatspi reports cells that lie behind a scroll bar.
    configure(home, "QDirStat/QDirStat.conf", "[MainWindow]\nLayout=L1\n")
    desk.spawn("qdirstat", home / "files", env=reading_settings(desk, home))


def start_kid3(desk, home, dice):
    (home / "sounds").mkdir()
    for _ in range(60):
        with wave.open(str(home / "sounds" / f"{new_name(dice)}.wav"), "wb") as sound:
            sound.setparams((1, 1, 8000, 0, "NONE", ""))
            sound.writeframes(bytes(8000))
    desk.spawn("kid3-qt", min((home / "sounds").iterdir()))
    time.sleep(10)  # It can crash if libatspi reads it while it starts.


@dataclass
class Program:
    start: Callable
    first_keys: tuple = ()
    dialog_key: str | None = None
    """Opens a dialog that Escape closes."""
    shows_files: bool = False


PROGRAMS = {
    "thunar": Program(
        lambda desk, home, _: desk.spawn("thunar", home / "files"),
        ("ctrl+2",),
        "ctrl+shift+n",
        shows_files=True,
    ),
    "widget-factory": Program(lambda desk, *_: desk.spawn("gtk3-widget-factory")),
    "qt5ct": Program(
        lambda desk, *_: desk.spawn("qt5ct", env=desk.env | {"QT_QPA_PLATFORMTHEME": "qt5ct"})
    ),
    "pcmanfm-qt": Program(start_pcmanfm, (), "ctrl+shift+n", shows_files=True),
    "geany": Program(start_geany, (), "ctrl+f"),
    "keepassxc": Program(start_keepassxc),
    "xarchiver": Program(start_xarchiver),
    "featherpad": Program(start_featherpad, ("ctrl+f",)),
    "pluma": Program(start_pluma, ("f9",), "ctrl+h"),
    "speedcrunch": Program(lambda desk, *_: desk.spawn("speedcrunch"), ("ctrl+2",)),
    "caja": Program(start_caja, (), "ctrl+s", shows_files=True),
    "lxqt-archiver": Program(start_archiver),
    "appfinder": Program(start_appfinder),
    "qdirstat": Program(start_qdirstat),
    "kid3": Program(start_kid3),
}


class Unanswered(Exception):
    """A control went away while libatspi was reading it."""


class Application:
    """A running program, worked from outside trueaim. Only `click` presses the left button."""

    def __init__(self, desk, program, files, start):
        self.desk, self.program, self.files = desk, program, files
        self.last_pressed = None
        self._witness = desk.spawn(
            "/usr/bin/python3", Path(__file__).parent / "witness.py", **PIPES
        )
        self._is_up()  # Starts the accessibility bus, which Qt looks for only at its own start.
        start()
        eventually(self._is_up, 90)
        self.window = self.xdotool("getactivewindow")
        self.xdotool("windowmove", self.window, 200, 100, "windowsize", self.window, 1100, 750)
        for key in program.first_keys:
            self.xdotool("key", key)
        self._map_left_button(0)
        time.sleep(1.5)

    def ask(self, *call):
        print(json.dumps(call), file=self._witness.stdin, flush=True)
        answer = json.loads(self._witness.stdout.readline())
        if "error" in answer:
            raise Unanswered(answer["error"])
        return answer["value"]

    def xdotool(self, *words):
        return self.desk.run("xdotool", *map(str, words)).strip()

    def click(self, point):
        self._map_left_button(1)
        self.xdotool("mousemove", *point, "click", "--delay", 0, 1)
        self._map_left_button(0)

    def _map_left_button(self, number):
        self.desk.run("xinput", "set-button-map", XTEST, str(number))

    def _is_up(self):
        try:
            return self.ask("controls") and self.desk.run("xprop", "-root", "_NET_ACTIVE_WINDOW")
        except Unanswered:
            return False


@contextmanager
def open_application(name, seed):
    program, dice = PROGRAMS[name], random.Random(seed)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        home, files = Path(folder), Path(folder, "files")
        files.mkdir()
        for _ in range(60):
            write_file(files / f"{new_name(dice)}.txt", dice)
        # Services that the desk's bus starts must see the same home.
        env = {key: value for key, value in os.environ.items() if not key.startswith("XDG_")}
        env |= {"HOME": folder, "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1"}
        with patch.dict(os.environ, env, clear=True):
            desk = AccessibleDesk()
        with desk:
            yield Application(desk, program, files, lambda: program.start(desk, home, dice))
