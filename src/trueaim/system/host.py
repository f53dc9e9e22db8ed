"""Finds the agent's host: the terminal or editor that launched us."""

import os
from contextlib import suppress

import psutil

from trueaim.system import Window


class Host:
    def __init__(self) -> None:
        ancestors = psutil.Process().parents()
        self._pids = [process.pid for process in ancestors]
        # Terminals name their window in WINDOWID, which MCP clients leave out of our environment.
        self._named = os.environ.get("WINDOWID")
        for process in ancestors:
            with suppress(psutil.Error):
                self._named = self._named or process.environ().get("WINDOWID")

    def among(self, windows: list[Window]) -> set[str]:
        """The windows of our nearest ancestor that has any. Further up is the desktop itself."""
        named = {window.id for window in windows if window.id == self._named}
        for pid in self._pids:
            if owned := {window.id for window in windows if window.pid == pid}:
                return named & owned or owned
        return named
