"""A private X server with no screen."""

import os
import shutil
import subprocess
from typing import Self

from trueaim.errors import Unavailable


class Xvfb:
    """Runs until closed. `name` is its DISPLAY; a free one is chosen unless it is given."""

    def __init__(self, width: int, height: int, name: str | None = None) -> None:
        if not shutil.which("Xvfb"):
            raise Unavailable("Xvfb is not installed. On Debian: apt-get install xvfb")
        self.width, self.height = width, height
        ready, announce = os.pipe()
        options = f"-screen 0 {width}x{height}x24 -nolisten tcp -noreset -displayfd {announce}"
        self.process = subprocess.Popen(
            ["Xvfb", *([name] if name else []), *options.split()],
            pass_fds=[announce],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        os.close(announce)
        with os.fdopen(ready) as pipe:
            number = pipe.readline().strip()
        if not number:
            self.close()
            raise Unavailable("Xvfb did not start. Run `Xvfb :99` to see why.")
        self.name = f":{number}"

    def close(self) -> None:
        self.process.terminate()
        self.process.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
