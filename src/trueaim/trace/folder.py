"""One run's folder: private, only ever added to, and limited in size."""

import hashlib
import os
import tempfile
import threading
import time
from pathlib import Path
from typing import BinaryIO, Literal

from trueaim.trace.records import LOG_NAME, Full, Header, Record

IMAGE_SHARE = 0.9
"""Images stop at this share of the limit, which leaves room for very many more steps."""
NOTICE_BYTES = 100
"""Kept free for the lines that say that the limit was reached."""


class RunFolder:
    """Made at the first write, under a name of its own, so runs and processes never collide."""

    def __init__(self, parent: Path, header: Header, max_bytes: int) -> None:
        self._parent, self._header, self._max_bytes = parent, header, max_bytes
        self._path: Path | None = None
        self._lock = threading.RLock()
        self._images: set[str] = set()
        self._size = 0
        self._torn = False
        self.full: set[Literal["images", "steps"]] = set()

    def append(self, record: Record) -> None:
        line = _line(record)
        with self._lock:
            self._open()
            if self._has_room("steps", len(line), self._max_bytes):
                self._write(line)

    def add_image(self, png: bytes) -> str | None:
        """Returns the file's name, which comes from its content, or None if there is no room."""
        name = f"{hashlib.sha256(png).hexdigest()[:24]}.png"
        with self._lock:
            path = self._open() / name
            if name not in self._images:
                if not self._has_room("images", len(png), self._max_bytes * IMAGE_SHARE):
                    return None
                try:
                    with _private(path, "wb") as file:
                        file.write(png)
                except OSError:
                    path.unlink(missing_ok=True)
                    raise
                self._size += len(png)
                self._images.add(name)
        return name

    def _has_room(self, what: Literal["images", "steps"], size: int, limit: float) -> bool:
        if not self.full & {what, "steps"} and self._size + size + NOTICE_BYTES > limit:
            self.full.add(what)
            self._write(_line(Full(what=what)))
        return not self.full & {what, "steps"}

    def _write(self, line: bytes) -> None:
        # A write that failed may have left half a line, which must not swallow the next one.
        line, self._torn = b"\n" * self._torn + line, True
        with _private(self._open() / LOG_NAME, "ab") as log:
            log.write(line)
        self._size, self._torn = self._size + len(line), False

    def _open(self) -> Path:
        # People clear out old traces while a server that they have forgotten still runs.
        if self._path is None or not self._path.is_dir():
            self._parent.mkdir(0o700, parents=True, exist_ok=True)
            stamp = time.strftime("%Y%m%d-%H%M%S-", time.gmtime(self._header.started))
            self._path = Path(tempfile.mkdtemp(prefix=stamp, dir=self._parent))
            self._size, self._images, self.full = 0, set(), set()
        if not self._size:
            with _private(self._path / LOG_NAME, "wb") as log:
                size = log.write(_line(self._header))
            self._size = size
        return self._path


def _line(record: Record) -> bytes:
    return record.model_dump_json(exclude_none=True).encode() + b"\n"


def _private(path: Path, mode: Literal["wb", "ab"]) -> BinaryIO:
    return open(path, mode, opener=lambda name, flags: os.open(name, flags, 0o600))
