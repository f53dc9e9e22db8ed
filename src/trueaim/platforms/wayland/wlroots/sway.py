"""sway: windows, the focus and the lock, through its own socket."""

import json
import socket
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from trueaim.aim.geometry import Rect
from trueaim.errors import Unavailable
from trueaim.platforms.wayland.connection import PATIENCE_SECS, Link, runtime_folder
from trueaim.platforms.wayland.toplevels import Toplevels
from trueaim.platforms.wayland.wlroots.outputs import Outputs
from trueaim.platforms.wayland.wlroots.places import find_places
from trueaim.platforms.wayland.wlroots.system import WlrootsSystem, can_ask_for_the_password
from trueaim.system import Window

_HEADER = struct.Struct("=6sII")
_RUN_COMMAND, _GET_TREE, _GET_SEATS = 0, 4, 101


def open_system(link: Link, outputs: Outputs) -> WlrootsSystem:
    """SWAYSOCK may be missing or another sway's, so the socket is found by sway's process."""
    folder = (runtime_folder() / link.name).parent
    path = next(folder.glob(f"sway-ipc.*.{link.compositor_pid()}.sock"), None)
    if path:
        return SwaySystem(link, outputs, path)
    system = WlrootsSystem(link)
    if Toplevels.offered(link):
        system.use(Toplevels(link, find_places(link, outputs)))
    return system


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

    def locked(self) -> bool:
        """A locker takes the keyboard from every window and workspace, but so does a launcher."""
        taken = not any(seat["focus"] for seat in self._ask(_GET_SEATS))
        return (taken and can_ask_for_the_password()) or super().locked()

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
