"""A terminal whose program writes down every byte that it is typed."""

import tempfile
from contextlib import AbstractContextManager
from pathlib import Path

from tests.rig.desk import eventually


class Terminal(AbstractContextManager):
    def __init__(self, desk, geometry="80x24+40+40", program="xterm", echo=True, reader="cat"):
        self._desk, self._folder = desk, tempfile.TemporaryDirectory()
        self._typed, named = Path(self._folder.name, "typed"), Path(self._folder.name, "id")
        script = f'stty -icanon -isig; : >"$0"; echo $WINDOWID >"$1"; exec {reader} >>"$0"'
        script = script if echo else f"stty -echo; {script}"
        options = {
            "xterm": ("-u8", "-geometry", geometry, "-e"),
            "xfce4-terminal": ("--disable-server", f"--geometry={geometry}", "-x"),
        }[program]
        self.process = desk.spawn(program, *options, "sh", "-c", script, self._typed, named)
        self.window = eventually(lambda: named.exists() and named.read_text().strip())
        self.focus()

    def focus(self):
        eventually(lambda: "IsViewable" in self._desk.run("xwininfo", "-id", self.window))
        self._desk.run("xdotool", "windowactivate", "--sync", self.window)

    @property
    def text(self):
        return self._typed.read_text(encoding="utf-8", errors="replace")

    def clear(self):
        self._typed.write_bytes(b"")

    def __exit__(self, *_):
        self._desk.stop(self.process)
        self._folder.cleanup()
