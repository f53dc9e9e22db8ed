"""wlroots: the clipboard and the lock screen, and on sway its windows too."""

import json
import os
import socket
import struct
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from trueaim.aim.geometry import Rect
from trueaim.display.wayland import PATIENCE_SECS, Link, runtime_folder
from trueaim.display.wlroots import Outputs
from trueaim.errors import Refused, Unavailable, Unsupported
from trueaim.system import System, Window

_LOCKERS = {b"swaylock", b"hyprlock", b"waylock", b"gtklock"}
_HEADER = struct.Struct("=6sII")
_RUN_COMMAND, _GET_TREE = 0, 4


def open_system(link: Link, outputs: Outputs) -> System:
    """SWAYSOCK may be missing or another sway's, so the socket is found by sway's process."""
    folder = (runtime_folder() / link.name).parent
    path = next(folder.glob(f"sway-ipc.*.{link.compositor_pid()}.sock"), None)
    return SwaySystem(link, outputs, path) if path else WlrootsSystem(link)


class WlrootsSystem(System):
    def __init__(self, link: Link) -> None:
        self._env = os.environ | {"WAYLAND_DISPLAY": str(runtime_folder() / link.name)}

    def clipboard(self) -> str:
        options = {"input": b"", "stdout": subprocess.PIPE}
        pasted = self._run("wl-paste", "--no-newline", "--type", "text", **options)
        return pasted.stdout.decode(errors="replace")

    def set_clipboard(self, text: str) -> None:
        # wl-copy stays behind to serve the text, so it must not hold on to our output.
        options = {"input": text.encode(), "stdout": subprocess.DEVNULL}
        if self._run("wl-copy", "--type", "text/plain;charset=utf-8", **options).returncode:
            raise Unsupported("The compositor did not take the clipboard. Type the text instead.")

    def locked(self) -> bool:
        """No protocol tells, so this looks for a locker among the user's processes."""
        for pid in psutil.pids():
            # Every screenshot asks, and psutil takes several times as long to give each name.
            with suppress(OSError, psutil.Error):
                if Path(f"/proc/{pid}/comm").read_bytes().strip() in _LOCKERS:
                    locker = psutil.Process(pid)
                    if (
                        locker.uids().real == os.getuid()  # type: ignore[attr-defined, unused-ignore]
                        and locker.status() != psutil.STATUS_ZOMBIE
                    ):
                        return True
        return False

    def _run(self, *command: str, **options: Any) -> subprocess.CompletedProcess[bytes]:
        try:
            return subprocess.run(
                command, env=self._env, stderr=subprocess.DEVNULL, timeout=PATIENCE_SECS, **options
            )
        except FileNotFoundError:
            raise Unsupported(
                "The clipboard needs wl-clipboard. On Debian: apt-get install wl-clipboard"
            ) from None
        except subprocess.TimeoutExpired:
            raise Refused("not_responding", "The clipboard's owner is not answering.") from None


class SwaySystem(WlrootsSystem):
    def __init__(self, link: Link, outputs: Outputs, path: Path) -> None:
        super().__init__(link)
        self._outputs, self._path = outputs, path

    def windows(self) -> list[Window]:
        views = sorted(self._views(), key=lambda v: (not v["visible"], not v["fullscreen_mode"]))
        return [
            Window(
                id=str(view["id"]),
                title=view["name"] or "",
                app=view["app_id"] or view.get("window_properties", {}).get("class") or "",
                pid=view["pid"],
                area=self._outputs.layout.to_screen(Rect(**view["rect"])),
                minimised=not view["visible"],
            )
            for view in views
        ]

    def focused(self) -> str | None:
        return next((str(view["id"]) for view in self._views() if view["focused"]), None)

    def focus(self, window: str) -> None:
        self._ask(_RUN_COMMAND, f"[con_id={int(window)}] focus")

    def _views(self) -> Iterator[dict[str, Any]]:
        return _views(self._ask(_GET_TREE))

    def _ask(self, kind: int, text: str = "") -> Any:
        try:
            with socket.socket(socket.AF_UNIX) as ipc, ipc.makefile("rb") as replies:  # type: ignore[attr-defined, unused-ignore]
                ipc.settimeout(PATIENCE_SECS)
                ipc.connect(str(self._path))
                ipc.sendall(_HEADER.pack(b"i3-ipc", len(text), kind) + text.encode())
                _, size, _ = _HEADER.unpack(replies.read(_HEADER.size))
                return json.loads(replies.read(size).decode(errors="replace"))
        except (OSError, struct.error) as cause:
            raise Unavailable("sway is not answering. Try again once it is back.") from cause


def _views(node: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Topmost first: floating windows are listed from the bottom up, and lie over tiled ones."""
    if "pid" in node:
        yield node
    for child in (*reversed(node["floating_nodes"]), *node["nodes"]):
        yield from _views(child)
