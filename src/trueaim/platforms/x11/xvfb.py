"""An X server with no screen."""

import os
import secrets
import shutil
import socket
import struct
import subprocess
import tempfile
from contextlib import AbstractContextManager, suppress

import psutil

from trueaim.errors import Unavailable
from trueaim.input.guard_process import GuardProcess

_SCHEME = b"MIT-MAGIC-COOKIE-1"
_ANY_HOST, _SERVER_INTERPRETED = 0xFFFF, 5
_CHANGE_HOSTS, _GET_INPUT_FOCUS = 109, 43


class Xvfb(AbstractContextManager["Xvfb"]):
    """Runs until closed, or until this process dies. `name` is its DISPLAY; a free one is chosen
    unless it is given. A `private` one lets in this user alone."""

    def __init__(
        self, width: int, height: int, name: str | None = None, *, private: bool = False
    ) -> None:
        if not shutil.which("Xvfb"):
            raise Unavailable("Xvfb is not installed. On Debian: apt-get install xvfb")
        self.width, self.height = width, height
        ready, announce = os.pipe()
        options = f"-screen 0 {width}x{height}x24 -nolisten tcp -noreset -displayfd {announce}"
        cookie = secrets.token_bytes(16)
        # Nameless, and so gone with the server, which reads it again at every connection.
        with tempfile.TemporaryFile(buffering=0) as authority:
            fields = (struct.pack(">H", len(part)) + part for part in (b"", b"", _SCHEME, cookie))
            authority.write(struct.pack(">H", _ANY_HOST) + b"".join(fields))
            options += f" -auth /dev/fd/{authority.fileno()}" if private else ""
            self.process = subprocess.Popen(
                ["Xvfb", *([name] if name else []), *options.split()],
                pass_fds=[announce, authority.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
        os.close(announce)
        self._guard = GuardProcess(end_server)
        self._guard.note(pid=self.process.pid, born=psutil.Process(self.process.pid).create_time())
        with os.fdopen(ready) as pipe:
            number = pipe.readline().strip()
        if not number:
            self.close()
            raise Unavailable("Xvfb did not start. Run `Xvfb :99` to see why.")
        self.name = f":{number}"
        if private:
            _admit_this_user(number, cookie)

    def close(self) -> None:
        self.process.terminate()
        self.process.wait()
        self._guard.note(pid=None, born=None)
        self._guard.close()

    def __exit__(self, *_: object) -> None:
        self.close()


def end_server(pid: int, born: float) -> None:
    with suppress(psutil.NoSuchProcess):
        if abs((server := psutil.Process(pid)).create_time() - born) < 2:
            server.terminate()


def _admit_this_user(number: str, cookie: bytes) -> None:
    """As `xhost +si:localuser:#uid`. Our X libraries would take a cookie only from XAUTHORITY."""
    user = b"localuser\0#%d" % os.geteuid()  # type: ignore[attr-defined, unused-ignore]
    padded = user + bytes(-len(user) % 4)
    head = struct.pack(
        "<BBHBxH", _CHANGE_HOSTS, 0, 2 + len(padded) // 4, _SERVER_INTERPRETED, len(user)
    )
    with socket.socket(socket.AF_UNIX) as link, link.makefile("rb") as replies:  # type: ignore[attr-defined, unused-ignore]
        link.connect(f"\0/tmp/.X11-unix/X{number}")
        link.sendall(struct.pack("<cxHHHH2x18s2x16s", b"l", 11, 0, 18, 16, _SCHEME, cookie))
        replies.read(4 * struct.unpack("<6xH", replies.read(8))[0])
        link.sendall(head + padded + struct.pack("<BxH", _GET_INPUT_FOCUS, 1))
        replies.read(32)
