"""The two applications, behind the same three calls. Areas and presses are in screen pixels."""

import json
import subprocess
import time
from pathlib import Path

from tests.rig.browser import Browser
from tests.rig.desk import eventually

HERE = Path(__file__).parent


class Chromium:
    def __init__(self, desk, scale):
        self._browser = Browser(
            desk, f"--force-device-scale-factor={scale}", window=(0, 0, 800, 600)
        )
        self._browser.show((HERE / "page.html").read_text(encoding="utf-8"))
        eventually(lambda: self._fill(desk))

    def load(self, spec):
        bounds = self._browser.js(f"load({json.dumps(spec)})")
        self._browser.painted()
        return bounds

    def run(self, steps):
        self._browser.js(f"run({json.dumps(steps)})")
        self._browser.painted()

    def truth(self):
        return self._browser.js("truth")

    def close(self):
        self._browser.close()

    def _fill(self, desk):
        """Takes the frame off and fills the screen. A kiosk would shrink to one monitor."""
        _, found, window = desk.run("xprop", "-root", "_NET_ACTIVE_WINDOW").strip().partition("# ")
        if not found or window == "0x0":
            return False
        hints, size = "_MOTIF_WM_HINTS", [desk.width, desk.height]
        desk.run("xprop", "-id", window, "-f", hints, "32c", "-set", hints, "2, 0, 0, 0, 0")
        desk.run("xdotool", "windowsize", window, *map(str, size), "windowmove", window, "0", "0")
        self._browser.painted()
        place = "[screenX, screenY, innerWidth, innerHeight].map(n => n * devicePixelRatio)"
        x, y, width, height = self._browser.js(place)
        return x == y == 0 and width >= desk.width and height >= desk.height


class Gtk:
    # The theme takes 200 ms to fade a window in or out of focus.
    FADE_SECONDS = 0.25

    def __init__(self, desk, scale):
        self._desk = desk
        self._process = desk.spawn(
            *("/usr/bin/python3", HERE / "gtk_app.py"),
            *(str(desk.width // scale), str(desk.height // scale)),
            env=desk.env | {"GDK_SCALE": str(scale), "NO_AT_BRIDGE": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def load(self, spec):
        had_focus = self._call("ready")
        self._call("load", spec)
        if not had_focus:
            eventually(lambda: self._call("ready"))
            time.sleep(self.FADE_SECONDS)
        return self._call("bounds")

    def run(self, steps):
        self._call("run", steps)

    def truth(self):
        return self._call("log")

    def close(self):
        self._desk.stop(self._process)

    def _call(self, *call):
        print(json.dumps(call), file=self._process.stdin, flush=True)
        line = self._process.stdout.readline()
        assert line, "The GTK application has exited. It needs python3-gi and gir1.2-gtk-3.0."
        assert not line.startswith('{"error"'), line
        return json.loads(line)


APPS = {"chromium": Chromium, "gtk": Gtk}
