"""Where a background loop listens, and how a command reaches it as this user."""

import hashlib
import json
import os
import select
import socket
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from trueaim.remote import user_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from trueaim.remote.wire import Channel

# What `local` means, who ssh logs in as, and where a halt is recorded all depend on these.
SURROUNDINGS = (
    "DISPLAY",
    "WAYLAND_DISPLAY",
    "XAUTHORITY",
    "XDG_SESSION_TYPE",
    "XDG_RUNTIME_DIR",
    "XDG_STATE_HOME",
    "DBUS_SESSION_BUS_ADDRESS",
    "HOME",
    "SSH_AUTH_SOCK",
)
PASSWORD_VARIABLE = "TRUEAIM_VNC_PASSWORD"

if sys.platform == "win32":
    from multiprocessing import AuthenticationError
    from multiprocessing.connection import Client

    def _connect(place: "LoopAddress") -> "Channel":
        try:
            return Client(place.address, authkey=place.key.read_bytes())
        except (EOFError, AuthenticationError) as error:
            raise ConnectionError from error

else:

    class _Link(socket.socket):
        """Frames messages as `multiprocessing.connection` does, which takes 15 ms to import."""

        def send_bytes(self, message: bytes) -> None:
            self.sendall(len(message).to_bytes(4) + message)

        def poll(self, timeout: float | None) -> bool:
            return bool(select.select([self], [], [], timeout)[0])

        def recv_bytes(self) -> bytes:
            return self._exactly(int.from_bytes(self._exactly(4)))

        def _exactly(self, size: int) -> bytes:
            data = b""
            while len(data) < size:
                if not (more := self.recv(size - len(data))):
                    raise EOFError
                data += more
            return data

    def _connect(place: "LoopAddress") -> "Channel":
        link = _Link(socket.AF_UNIX)
        try:
            link.connect(place.address)
        except OSError:
            link.close()
            raise
        return link


class LoopAddress:
    """Calls that differ in options, surroundings or code never meet at one loop."""

    def __init__(self, stem: Path) -> None:
        self.stem = stem
        self.address = rf"\\.\pipe\trueaim-{stem.name}" if sys.platform == "win32" else str(stem)
        self.key = stem.with_suffix(".secret")
        """A Windows pipe has no folder to guard it, so both ends must know this file's secret."""
        self.log = stem.with_suffix(".log")
        self.used = stem.with_suffix(".used")
        """Outlasts the loop, so that the next one knows that its caller has lost frames."""

    @classmethod
    def of(cls, options: object) -> "LoopAddress":
        return cls(user_folder.folder() / f"{_surroundings()}-{_digest(options)}")

    @classmethod
    def all(cls, surroundings: str = "*") -> list["LoopAddress"]:
        keys = user_folder.folder().glob(f"{surroundings}-*.secret")
        return [cls(key.with_suffix("")) for key in keys]

    @classmethod
    def alike(cls) -> list["LoopAddress"]:
        """Those that differ from this process in nothing but their options."""
        try:
            return cls.all(_surroundings())
        except OSError:  # Whoever goes on to start a loop meets it again, and explains it.
            return []

    def connect(self) -> "Channel | None":
        """None if no loop is there."""
        try:
            return _connect(self)
        except OSError:
            return None


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:10]


def _surroundings() -> str:
    variables = [os.environ.get(name) for name in SURROUNDINGS]
    if password := os.environ.get(PASSWORD_VARIABLE):
        variables += [password, _salt()]
    source = str(Path(__file__).parents[1])
    return _digest([variables, source, sum(_edit_times(source))])


def _edit_times(folder: str) -> Iterator[int]:
    """Tell one edition of our source from another, far sooner than reading it would."""
    for entry in os.scandir(folder):
        if entry.name.endswith(".py"):
            yield entry.stat().st_mtime_ns
        elif entry.name != "__pycache__" and entry.is_dir():
            yield from _edit_times(entry.path)


def _salt() -> str:
    """Other users can see a loop's name, and must not be able to try passwords against it."""
    path = user_folder.folder() / "salt"
    with suppress(FileExistsError), path.open("x") as file:
        file.write(os.urandom(16).hex())
    return path.read_text()
