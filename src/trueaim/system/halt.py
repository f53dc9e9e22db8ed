"""The halt: one file per user. While it exists, none of that user's processes sends input."""

import json
import threading
import time
from collections.abc import Callable
from pathlib import Path

import platformdirs

from trueaim.system.host import inherited

HOTKEY = "ctrl+alt+shift+escape"
SENTRY_SECS = 0.02


def state_folder() -> Path:
    home = Path(inherited("XDG_STATE_HOME") or "")
    return home / "trueaim" if home.is_absolute() else platformdirs.user_state_path("trueaim")


class Halt:
    def __init__(self) -> None:
        self.path = state_folder() / "halt"
        self._unsaved = False

    def is_set(self) -> bool:
        """The file's contents do not matter, so a damaged one halts too."""
        try:
            self.path.lstat()
        except OSError:
            return self._unsaved
        return True

    def set(self, cause: str) -> bool:
        """False if it could not be written, when it holds for this object alone."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.write_text(json.dumps({"version": 1, "cause": cause}), encoding="utf-8")
        except OSError:
            self._unsaved = True
            return False
        return True

    def lift(self) -> None:
        self.path.unlink(missing_ok=True)


class Sentry:
    """Calls `obey` between actions, holding their `lock`, for as long as `needed` is true."""

    def __init__(
        self, lock: threading.Lock, needed: Callable[[], bool], obey: Callable[[], None]
    ) -> None:
        self._lock, self._needed, self._obey = lock, needed, obey
        self._running = False

    def start(self) -> None:
        """Call with the lock held."""
        if not self._running and self._needed():
            self._running = True
            threading.Thread(target=self._run, name="trueaim-halt", daemon=True).start()

    def _run(self) -> None:
        while True:
            time.sleep(SENTRY_SECS)
            with self._lock:
                self._running = self._needed()
                if not self._running:
                    return
                self._obey()
