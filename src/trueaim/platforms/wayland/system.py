"""What is the same under every compositor, unless it has a way of its own."""

import os
import subprocess
from contextlib import suppress
from typing import Any

from trueaim.aim.geometry import Point
from trueaim.errors import Reason, Refused, Unsupported
from trueaim.platforms.shared import desktop_entries
from trueaim.platforms.shared.atspi_windows import Outline
from trueaim.platforms.shared.cpu_time import meter
from trueaim.platforms.shared.crowding import CrowdedSystem
from trueaim.platforms.wayland.connection import PATIENCE_SECS, Link, runtime_folder
from trueaim.platforms.wayland.toplevels import Toplevels
from trueaim.system import Application, Meter, Window


class WaylandSystem(CrowdedSystem):
    toplevels: Toplevels | None = None
    """For a compositor that we have no closer way to ask."""

    def __init__(self, link: Link) -> None:
        self._env = os.environ | {"WAYLAND_DISPLAY": str(runtime_folder() / link.name)}
        self._compositor = link.compositor_pid()

    def applications(self) -> list[Application]:
        return desktop_entries.of_session(self._env)

    def use(self, toplevels: Toplevels) -> None:
        self.toplevels, self.can_mask = toplevels, False

    def windows(self) -> list[Window]:
        return self.toplevels.windows() if self.toplevels else super().windows()

    def focused(self) -> str | None:
        return self.toplevels.focused() if self.toplevels else super().focused()

    def focus(self, window: str) -> None:
        (self.toplevels.focus if self.toplevels else super().focus)(window)

    def cpu_meter(self, point: Point | None) -> Meter:
        """The compositor's work counts too, since nothing shows until it has drawn."""
        window = None
        with suppress(Unsupported):
            window = self.at(point) if point else self._focused_window()
        meters = meter(window.pid if window else None), meter(self._compositor)
        return lambda: sum(read() for read in meters)

    def outline(self, window: Window) -> Outline:
        return Outline(window.area, window.area, wayland=True)

    def clipboard(self) -> str:
        options = {"input": b"", "stdout": subprocess.PIPE}
        pasted = self._run("wl-paste", "--no-newline", "--type", "text", **options)
        return pasted.stdout.decode(errors="replace")

    def set_clipboard(self, text: str) -> None:
        # wl-copy stays behind to serve the text, so it must not hold on to our output.
        options = {"input": text.encode(), "stdout": subprocess.DEVNULL}
        if self._run("wl-copy", "--type", "text/plain;charset=utf-8", **options).returncode:
            raise Unsupported("The compositor did not take the clipboard. Type the text instead.")

    def _focused_window(self) -> Window | None:
        focused = self.focused()
        return next((window for window in self.windows() if window.id == focused), None)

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
            raise Refused(
                Reason.NOT_RESPONDING, "The clipboard's owner is not answering."
            ) from None
