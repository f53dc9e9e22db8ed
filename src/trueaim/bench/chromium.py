"""Chromium on a private X server, with just enough DevTools to load a page and question it."""

import itertools
import json
import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from trueaim.display.xvfb import Xvfb
from trueaim.errors import Unavailable

FLAGS = (
    *("--disable-gpu", "--no-first-run", "--no-default-browser-check", "--test-type", "--kiosk"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    *("--password-store=basic", "--disable-features=Translate", "--ozone-platform=x11"),
    *("--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe", "--window-position=0,0"),
)
PATIENCE_SECS = 60


def find_program() -> str:
    for name in ("chromium", "chromium-browser", "google-chrome"):
        if shutil.which("Xvfb") and (path := shutil.which(name)):
            return path
    raise Unavailable("This needs Chromium and Xvfb. On Debian: apt-get install chromium xvfb")


class Page:
    def __init__(self, process: "subprocess.Popen[bytes]", url: str) -> None:
        self._process, self._ids, self._unread = process, itertools.count(1), b""
        self._session: dict[str, str] = {}
        deadline = time.monotonic() + PATIENCE_SECS
        while not self._has_loaded(url):
            if time.monotonic() > deadline:
                raise Unavailable(f"Chromium did not load {url} within {PATIENCE_SECS} s.")
            time.sleep(0.05)

    def evaluate(self, script: str) -> Any:
        reply = self._send(
            "Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True
        )
        if "exceptionDetails" in reply:
            raise Unavailable(f"The page failed: {reply['result'].get('description')}")
        return reply["result"].get("value")

    def _has_loaded(self, url: str) -> bool:
        if self._session:
            return bool(self.evaluate("location.protocol + document.readyState") == "file:complete")
        for target in self._send("Target.getTargets")["targetInfos"]:
            if target["type"] == "page":
                self._session = self._send(
                    "Target.attachToTarget", targetId=target["targetId"], flatten=True
                )
                self._send("Page.navigate", url=url)
                break
        return False

    def _send(self, method: str, **params: Any) -> Any:
        pipes: Any = self._process
        message = {"id": next(self._ids), "method": method, "params": params} | self._session
        pipes.stdin.write(json.dumps(message).encode() + b"\0")
        while True:
            while b"\0" not in self._unread:
                if not (chunk := pipes.stdout.read(1 << 16)):
                    raise Unavailable("Chromium has exited. Start it by hand to see why.")
                self._unread += chunk
            raw, self._unread = self._unread.split(b"\0", 1)
            if (reply := json.loads(raw)).get("id") == message["id"]:
                if "error" in reply:
                    raise Unavailable(f"Chromium refused {method}: {reply['error']['message']}")
                return reply["result"]


@contextmanager
def showing(url: str, server: Xvfb) -> Iterator[Page]:
    """`url` is a local file. The browser resolves no host names."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = [find_program(), *FLAGS, f"--user-data-dir={profile}", "about:blank"]
        # Chromium takes a pixel off a window that is exactly the size of the screen.
        command.append(f"--window-size={server.width + 1},{server.height + 1}")
        command += ["--no-sandbox"] if os.geteuid() == 0 else []  # type: ignore[attr-defined, unused-ignore]
        with subprocess.Popen(
            # DevTools runs over descriptors 3 and 4, so no port is opened.
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", *command],
            env=os.environ | {"DISPLAY": server.name},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
        ) as process:
            try:
                yield Page(process, url)
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)  # type: ignore[attr-defined, unused-ignore]
