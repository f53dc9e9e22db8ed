"""Chromium on a desk, showing pages that log their own events."""

import itertools
import json
import os
import subprocess
import tempfile
from pathlib import Path

from tests.rig.desk import eventually

FLAGS = """--disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync --test-type --no-default-browser-check
--password-store=basic --disable-features=Translate --remote-debugging-pipe""".split()  # noqa: SIM905

LOGGER = """<script>
window.log = [];
for (const type of ['mousedown', 'mouseup', 'click', 'dblclick', 'wheel', 'keydown', 'keyup'])
  addEventListener(type, e => log.push({
    type, x: e.clientX, y: e.clientY, id: e.target.id, button: e.button, detail: e.detail,
    key: e.key, ctrl: e.ctrlKey, shift: e.shiftKey, alt: e.altKey, meta: e.metaKey}), true);
addEventListener('contextmenu', e => e.preventDefault());
</script>"""


class Browser:
    """Fills the screen, so that page pixels are screen pixels, unless given a `window`."""

    def __init__(self, desk, *flags, window=None):
        self._desk, self._ids, self._unread = desk, itertools.count(1), b""
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        # Chromium takes a pixel off a window that is exactly the size of the screen.
        x, y, width, height = window or (0, 0, desk.width + 1, desk.height + 1)
        command = [
            *("chromium", *FLAGS, *flags, f"--user-data-dir={self._folder.name}/profile"),
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            *(f"--window-position={x},{y}", f"--window-size={width},{height}"),
            *(["--no-sandbox"] if os.geteuid() == 0 else []),
            *(["--app=data:text/html,"] if window else ["--kiosk", "about:blank"]),
        ]
        # The DevTools protocol runs over descriptors 3 and 4, so no port is opened.
        wiring = 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null'
        self.process = desk.spawn(
            "sh", "-c", wiring, "sh", *command, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self._session = None
        pages = eventually(
            lambda: [
                t for t in self.send("Target.getTargets")["targetInfos"] if t["type"] == "page"
            ]
        )
        attached = self.send("Target.attachToTarget", targetId=pages[0]["targetId"], flatten=True)
        self._session = attached["sessionId"]
        if not window:
            wide = "innerWidth * devicePixelRatio"
            eventually(lambda: self.js(f"Math.ceil({wide})") >= desk.width)

    def send(self, method, **params):
        message = {"id": next(self._ids), "method": method, "params": params}
        if self._session:
            message["sessionId"] = self._session
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        self.process.stdin.flush()
        while True:
            while b"\0" not in self._unread:
                chunk = self.process.stdout.read1(1 << 20)
                assert chunk, "Chromium has exited"
                self._unread += chunk
            raw, self._unread = self._unread.split(b"\0", 1)
            if (reply := json.loads(raw)).get("id") == message["id"]:
                assert "result" in reply, reply
                return reply["result"]

    def js(self, expression):
        reply = self.send(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def visit(self, url):
        self.send("Page.navigate", url=url)
        eventually(lambda: self.js("location.href + document.readyState") == url + "complete")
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

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()
