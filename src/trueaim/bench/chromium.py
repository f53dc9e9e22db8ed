"""Chromium on a private X server, with just enough DevTools to load a page and question it."""

import itertools
import json
import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from trueaim.clock import Clock
from trueaim.errors import Unavailable
from trueaim.platforms.x11.xvfb import Xvfb

FLAGS = (
    *("--disable-gpu", "--no-first-run", "--no-default-browser-check", "--test-type"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    *("--password-store=basic", "--disable-features=Translate", "--disable-quic"),
    *("--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe"),
)
PIPES: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
PATIENCE_SECS = 60


def find_program() -> str:
    for name in ("chromium", "chromium-browser", "google-chrome"):
        if path := shutil.which(name):
            return path
    raise Unavailable("Chromium is not installed. On Debian: apt-get install chromium")


def command(profile: str, *arguments: str) -> list[str]:
    """To be run with `PIPES`, which become DevTools' descriptors 3 and 4, so no port is opened."""
    shell = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh"]
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []  # type: ignore[attr-defined, unused-ignore]
    return [*shell, find_program(), *FLAGS, *as_root, f"--user-data-dir={profile}", *arguments]


def full_screen(width: int, height: int) -> list[str]:
    # Chromium takes a pixel off a window that is exactly the size of the screen.
    size = f"--window-size={width + 1},{height + 1}"
    return ["--window-position=0,0", size, "--kiosk", "about:blank"]


class Page:
    """The first page of a browser that `command` has started."""

    def __init__(self, process: Any) -> None:
        self.process, self._ids, self._unread = process, itertools.count(1), b""
        self._session: dict[str, str] = {}
        [page, *_] = _until(
            lambda: self.send("Target.getTargets", filter=[{"type": "page"}])["targetInfos"],
            "open a window",
        )
        self._session = self.send("Target.attachToTarget", targetId=page["targetId"], flatten=True)

    def visit(self, url: str) -> None:
        self.send("Page.navigate", url=url)
        there = f"location.href == new URL({json.dumps(url)}).href"
        _until(lambda: self.js(f"{there} && document.readyState == 'complete'"), f"load {url}")

    def js(self, script: str) -> Any:
        reply = self.send(
            "Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True
        )
        if "exceptionDetails" in reply:
            raise Unavailable(f"The page failed: {reply['result'].get('description')}")
        return reply["result"].get("value")

    def send(self, method: str, **params: Any) -> Any:
        message = {"id": next(self._ids), "method": method, "params": params} | self._session
        with suppress(BrokenPipeError):  # The read below says what that means.
            self.process.stdin.write(json.dumps(message).encode() + b"\0")
        while True:
            while b"\0" not in self._unread:
                if not (chunk := self.process.stdout.read(1 << 16)):
                    raise Unavailable("Chromium has exited. Start it by hand to see why.")
                self._unread += chunk
            raw, self._unread = self._unread.split(b"\0", 1)
            if (reply := json.loads(raw)).get("id") == message["id"]:
                if "error" in reply:
                    raise Unavailable(f"Chromium refused {method}: {reply['error']['message']}")
                return reply["result"]


@contextmanager
def running(server: Xvfb) -> Iterator[Page]:
    """The browser resolves no host names, so it can show local files only."""
    arguments = ["--ozone-platform=x11", *full_screen(server.width, server.height)]
    env = os.environ | {"DISPLAY": server.name}
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile,
        subprocess.Popen(
            command(profile, *arguments), env=env, start_new_session=True, **PIPES
        ) as process,
    ):
        try:
            yield Page(process)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)  # type: ignore[attr-defined, unused-ignore]


def _until(probe: Callable[[], Any], what: str) -> Any:
    if value := Clock().wait_for(probe, PATIENCE_SECS):
        return value
    raise Unavailable(f"Chromium did not {what} within {PATIENCE_SECS} s.")
