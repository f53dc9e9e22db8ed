"""Chromium on a desk, showing pages that log their own events."""

import tempfile
from contextlib import AbstractContextManager
from pathlib import Path

from tests.rig.desk import eventually
from trueaim.bench import chromium

LOGGER = """<script>
window.log = [];
for (const type of ['mousedown', 'mouseup', 'click', 'dblclick', 'wheel', 'keydown', 'keyup'])
  addEventListener(type, e => log.push({
    type, x: e.clientX, y: e.clientY, id: e.target.id, button: e.button, detail: e.detail,
    key: e.key, code: e.code, ctrl: e.ctrlKey, shift: e.shiftKey, alt: e.altKey,
    meta: e.metaKey}), true);
addEventListener('contextmenu', e => e.preventDefault());
</script>"""


class Browser(chromium.Page, AbstractContextManager):
    """Fills the screen, so that page pixels are screen pixels, unless given a `window`."""

    def __init__(self, desk, *flags, window=None):
        self._desk, self._folder = desk, tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        place = chromium.full_screen(desk.width, desk.height)
        if window:
            x, y, width, height = window
            size = f"--window-size={width},{height}"
            place = [f"--window-position={x},{y}", size, "--app=data:text/html,"]
        loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        command = chromium.command(f"{self._folder.name}/profile", loopback, *flags, *place)
        super().__init__(desk.spawn(*command, **chromium.PIPES))
        if not window:
            eventually(lambda: self.js("Math.ceil(innerWidth * devicePixelRatio)") >= desk.width)

    def visit(self, url):
        super().visit(url)
        self.send("Page.bringToFront")
        self.painted()

    def show(self, body):
        page = Path(self._folder.name, f"{next(self._ids)}.html")
        head = (
            "<!doctype html><meta charset=utf-8><style>body{margin:0;font:13px sans-serif}</style>"
        )
        page.write_text(head + LOGGER + body, encoding="utf-8")
        self.visit(page.as_uri())

    def painted(self):
        frame = "await new Promise(requestAnimationFrame);"
        self.js(f"(async () => {{ {frame * 3} await new Promise(r => setTimeout(r, 80)) }})()")

    def events(self, *types):
        return [event for event in self.js("log") if not types or event["type"] in types]

    def presses(self):
        return [(event["x"], event["y"]) for event in self.events("mousedown")]

    def close(self):
        self._desk.stop(self.process)
        self._folder.cleanup()

    def __exit__(self, *_):
        self.close()
