"""Finds the agent's host: the terminal or editor that launched us."""

import os
from contextlib import suppress

import psutil

from trueaim.system import Window


def inherited(name: str) -> str | None:
    """A variable of ours or of our nearest ancestor that has it: MCP clients pass on only a few."""
    if name in os.environ:
        return os.environ[name]
    for process in psutil.Process().parents():
        with suppress(psutil.Error):
            if value := process.environ().get(name):
                return value
    return None


class Host:
    def __init__(self) -> None:
        self._pids = [process.pid for process in psutil.Process().parents()]
        self._named = inherited("WINDOWID")  # Terminals name their window there.

    def among(self, windows: list[Window]) -> set[str]:
        """The windows of our nearest ancestor that has any. Further up is the desktop itself."""
        named = {window.id for window in windows if window.id == self._named}
        for pid in self._pids:
            if owned := {window.id for window in windows if window.pid == pid}:
                return named & owned or owned
        return named
