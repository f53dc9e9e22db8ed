"""The applications of the corpus, each on a desk of its own with a throwaway home."""

import json
import os
import random
import shutil
import socket
import sqlite3
import tempfile
import time
from collections.abc import Callable
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from unittest.mock import patch

from benchmarks.hazards import programs as hazards
from benchmarks.hazards.programs import Unanswered, configure, new_name, write_file
from tests.rig.accessible import AccessibleDesk
from tests.rig.desk import PIPES, eventually
from tests.rig.editors import JAVA_ACCESS
from tests.rig.firefox import PREFERENCES
from trueaim.aim.geometry import Rect
from trueaim.bench import chromium
from trueaim.platforms.x11.backend import open_backend

HERE = Path(__file__).parent
SCREEN, WINDOW = Rect(0, 0, 1280, 800), Rect(20, 40, 1220, 700)
DEMOS = Path("/usr/lib/jvm/default-java/demo/jfc")
PAGE_BUTTONS = r"(Add|Sen[dt]) ?\d*"
PANEL = """<channel name="xfce4-panel" version="1.0">
<property name="configver" type="int" value="2"/>
<property name="panels" type="array"><value type="int" value="1"/>
<property name="panel-1" type="empty"><property name="position" type="string" value="p=8;x=0;y=0"/>
<property name="size" type="uint" value="28"/><property name="length" type="uint" value="100"/>
<property name="plugin-ids" type="array"><value type="int" value="1"/><value type="int" value="2"/>
</property></property></property><property name="plugins" type="empty">
<property name="plugin-1" type="string" value="tasklist"/>
<property name="plugin-2" type="string" value="clock">
<property name="digital-layout" type="uint" value="3"/>
<property name="digital-time-format" type="string" value="%T"/></property></property></channel>"""


def start_firefox(desk, home, _):
    lines = (f'user_pref("{name}", {json.dumps(to)});\n' for name, to in PREFERENCES.items())
    (home / "user.js").write_text("".join(lines))
    desk.spawn("firefox-esr", "--no-remote", "--profile", home, (HERE / "page.html").as_uri())


def start_chromium(desk, home, _):
    flags = "--host-resolver-rules=MAP * ~NOTFOUND", "--force-renderer-accessibility"
    page = (HERE / "page.html").as_uri()
    desk.spawn(*chromium.command(f"{home}/profile", *flags, page), **chromium.PIPES)


def write_letter(home, dice):
    letter = home / "letter.txt"
    letter.write_text("\n".join(" ".join(new_name(dice) for _ in range(9)) for _ in range(90)))
    return letter


def with_a_letter(program, **env):
    return lambda desk, *rest: desk.spawn(program, write_letter(*rest), env=desk.env | env)


def start_office(part, desk, home, dice):
    off = ("ShowTipOfTheDay", "FirstRun", "CrashReport", "CollectUsageInformation")
    item = '<item oor:path="/org.openoffice.Office.Common/Misc"><prop oor:name="{}">'
    items = "".join(f"{item.format(name)}<value>false</value></prop></item>" for name in off)
    settings = f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>'
    configure(home, "libreoffice/4/user/registrymodifications.xcu", settings)
    env = desk.env | {"SAL_USE_VCLPLUGIN": "gtk3"}
    files = [write_letter(home, dice)] * (part == "--writer")
    desk.spawn("soffice", "--norestore", "--nologo", part, *files, env=env)


def with_files(program, **env):
    return lambda desk, home, _: desk.spawn(program, home / "files", env=desk.env | env)


def with_an_archive(program):
    def start(desk, home, _):
        desk.spawn(program, shutil.make_archive(str(home / "files"), "gztar", home / "files"))

    return start


def start_meld(desk, home, dice):
    old = write_letter(home, dice).rename(home / "old.txt")
    (home / "new.txt").write_text(old.read_text().replace("plan-1", "plan-2"))
    desk.spawn("meld", old, home / "new.txt")


def start_sqlitebrowser(desk, home, dice):
    with closing(sqlite3.connect(home / "shop.db", isolation_level=None)) as database:
        for number in range(40):
            database.execute(f'CREATE TABLE "{new_name(dice)}-{number}" (name, price)')
    configure(home, "sqlitebrowser/sqlitebrowser.conf", "[checkversion]\nenabled=false\n")
    desk.spawn("sqlitebrowser", home / "shop.db")


def start_terminal(desk, *_):
    # No shell, so that what is typed cannot be run.
    desk.spawn("xfce4-terminal", "--disable-server", "-x", "sh", "-c", "seq 400; exec cat")


def start_player(desk, home, dice):
    keys = "MBTN_LEFT cycle pause\nWHEEL_UP osd-msg add volume 1\nWHEEL_DOWN osd-msg add volume -1"
    configure(home, "mpv/input.conf", keys + "\nx osd-msg cycle mute\n")
    film = f"av://lavfi:{dice.choice(['testsrc', 'testsrc2'])}=size=400x240:rate=12"
    desk.spawn(
        "mpv", "--vo=x11", "--no-audio", "--volume=50", f"--input-ipc-server={home}/mpv", film
    )


def command(*words, **env):
    return lambda desk, *_: desk.spawn(*words, env=desk.env | env)


def java(demo, main):
    path = f"{JAVA_ACCESS[1]}:{DEMOS / demo / demo}.jar"
    return command("java", "-XX:TieredStopAtLevel=1", JAVA_ACCESS[0], path, main)


class Witness:
    """libatspi's account of an application."""

    def __init__(self, desk, _home):
        self._desk, self._process = desk, None
        with suppress(Unanswered):
            self.ask("controls")  # Starts the bus, which Qt looks for only at its own start.

    def ask(self, *call):
        # A new process for each listing, so that nothing comes from the cache of libatspi.
        if call == ("controls",):
            if self._process:
                self._desk.stop(self._process)
            self._process = self._desk.spawn("/usr/bin/python3", HERE / "witness.py", **PIPES)
        print(json.dumps(call), file=self._process.stdin, flush=True)
        answer = json.loads(self._process.stdout.readline())
        if "error" in answer:
            raise Unanswered(answer["error"])
        return answer["value"]


class PlayerWitness:
    """mpv describes no controls, but answers questions on a socket."""

    def __init__(self, _desk, home):
        self._address = f"{home}/mpv"

    def ask(self, name, *_):
        try:
            pause, mute, volume = map(self._read, ("pause", "mute", "volume"))
        except (OSError, KeyError) as error:
            raise Unanswered(error) from error
        box = [0, 0, 400, 240]
        if name == "controls":
            return [box, [{"role": "video", "name": "", "box": box}]]
        return {"box": box, "shows": True, "checked": pause, "value": volume, "text": mute}

    def _read(self, name):
        with socket.socket(socket.AF_UNIX) as link:
            link.connect(self._address)
            link.sendall(json.dumps({"command": ["get_property", name]}).encode() + b"\n")
            with link.makefile() as answers:
                return next(a for a in map(json.loads, answers) if "request_id" in a)["data"]


@dataclass(frozen=True)
class Program:
    start: Callable
    first_keys: tuple = ()
    harmless: str | None = None
    """Matches the push buttons that get real presses. Others may delete or start something."""
    witness: type = Witness


TUNING = {
    "firefox": Program(start_firefox, harmless=PAGE_BUTTONS),
    "gtk3-widgets": Program(command("gtk3-widget-factory")),
    "gtk4-widgets": Program(command("gtk4-widget-factory", GSK_RENDERER="cairo")),
    "thunar": Program(hazards.PROGRAMS["thunar"].start, ("ctrl+2",)),
    "keepassxc": Program(hazards.start_keepassxc),
    "qt5ct": Program(hazards.PROGRAMS["qt5ct"].start),
    "writer": Program(partial(start_office, "--writer")),
    "java-stylepad": Program(java("Stylepad", "Stylepad")),
    "terminal": Program(start_terminal),
    "mpv": Program(start_player, witness=PlayerWitness),
    "chromium": Program(start_chromium, harmless=PAGE_BUTTONS),
    "geany": Program(hazards.start_geany),
    "pcmanfm-qt": Program(hazards.start_pcmanfm),
    "calculator": Program(command("gnome-calculator", GSK_RENDERER="cairo"), harmless=r"\d( \d)?"),
    "java-chooser": Program(java("FileChooserDemo", "FileChooserDemo")),
    "gnumeric": Program(command("gnumeric", "--no-splash")),
    "abiword": Program(with_a_letter("abiword")),
    "pluma": Program(with_a_letter("pluma")),
    "text-editor": Program(with_a_letter("gnome-text-editor", GSK_RENDERER="cairo")),
    "xarchiver": Program(hazards.start_xarchiver),
    "featherpad": Program(hazards.start_featherpad, ("ctrl+f",)),
    "speedcrunch": Program(command("speedcrunch"), ("ctrl+2",)),
    "java-swingset": Program(java("SwingSet2", "SwingSet2")),
}
SET_ASIDE = {
    "mousepad": Program(with_a_letter("mousepad"), ("ctrl+f",)),
    "galculator": Program(command("galculator")),
    "nautilus": Program(with_files("nautilus", GSK_RENDERER="cairo")),
    "file-roller": Program(with_an_archive("file-roller")),
    "meld": Program(start_meld),
    "sqlitebrowser": Program(start_sqlitebrowser),
    "kcalc": Program(command("kcalc"), harmless=r"\d"),
    "qpdfview": Program(command("qpdfview")),
    "calc": Program(partial(start_office, "--calc")),
    "gtk4-demo": Program(command("gtk4-demo", GSK_RENDERER="cairo")),
    "java-notepad": Program(java("Notepad", "Notepad")),
}


@dataclass
class Application:
    program: Program
    desk: AccessibleDesk
    backend: object
    witness: object
    window: str = ""

    def controls(self):
        """Each with its `area` on the screen."""
        frame, found = self.witness.ask("controls")
        window = next(w for w in self.backend.system.windows() if w.id == self.window).area
        # GTK 4 and mpv count from the window's corner, inside any shadow.
        corner = 0, 0
        if frame[:2] == [0, 0]:
            words = self.desk.run("xprop", "-id", self.window, "_GTK_FRAME_EXTENTS").split("=")
            left, _, top, _ = map(int, words[1].split(",")) if words[1:] else (0, 0, 0, 0)
            corner = window.x + left, window.y + top
        inside = window.clip(WINDOW) if len(found) > 1 else window
        for index, control in enumerate(found):
            control |= {"index": index, "area": Rect(*control["box"]).shift(*corner).clip(inside)}
        return window.clip(inside), [c for c in found if min(c["area"].size) >= 6]

    def come_up(self):
        def described():
            with suppress(Unanswered):
                return self.witness.ask("controls")[1] and self.backend.system.windows()

        eventually(lambda: time.sleep(2) or described(), 90)
        time.sleep(4)
        windows = (w for w in self.backend.system.windows() if w.app != "Xfce4-panel")
        self.window = max(windows, key=lambda w: w.area.area).id
        if self.program.witness is Witness:
            self.backend.system.place(self.window, WINDOW)
        self.backend.system.focus(self.window)
        for key in self.program.first_keys:
            self.desk.run("xdotool", "key", key)
        time.sleep(3)


@contextmanager
def open_application(name, seed):
    """Odd seeds run under XFCE's compositor. Half of each kind have a panel that shows seconds."""
    program, dice = (TUNING | SET_ASIDE)[name], random.Random(seed)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        home = Path(folder)
        (home / "files").mkdir()
        for _ in range(60):
            write_file(home / "files" / f"{new_name(dice)}.txt", dice)
        configure(home, "xfce4/xfconf/xfce-perchannel-xml/xfce4-panel.xml", PANEL)
        env = {key: value for key, value in os.environ.items() if not key.startswith("XDG_")}
        with patch.dict(os.environ, env | {"HOME": folder}, clear=True):
            desk = AccessibleDesk(*SCREEN.size)
        with desk:
            settings = Path(desk.env["XDG_CONFIG_HOME"])
            (settings / "xfce4").symlink_to(home / ".config/xfce4")
            desk.env["XDG_CONFIG_HOME"] = str(home / ".config")
            if seed % 2:
                desk.use_xfwm()
            if seed % 4 in (1, 2):
                desk.spawn(
                    "xfce4-panel", "--disable-wm-check", env=desk.env | {"NO_AT_BRIDGE": "1"}
                )
            witness = program.witness(desk, home)
            program.start(desk, home, dice)
            with closing(open_backend(desk.name)) as backend:
                application = Application(program, desk, backend, witness)
                application.come_up()
                yield application
