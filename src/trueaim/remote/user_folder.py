"""The folder that only this user can enter: sockets, their keys and logs, and saved images."""

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path

LONGEST_BASE = 56
"""A socket's whole path must fit in 104 bytes."""


def folder() -> Path:
    if sys.platform == "win32":
        import tempfile

        # The temporary folder is the user's own there.
        path = Path(tempfile.gettempdir(), "trueaim")
        path.mkdir(0o700, exist_ok=True)
        return path
    bases = (os.environ.get(name, "") for name in ("XDG_RUNTIME_DIR", "TMPDIR"))
    usable = (b for b in bases if len(os.fsencode(b)) <= LONGEST_BASE and os.access(b, os.W_OK))
    path = Path(next(usable, "/tmp"), f"trueaim-{os.getuid()}").absolute()
    with suppress(FileExistsError):
        path.mkdir(0o700)
    found = path.lstat()
    if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.getuid() or found.st_mode & 0o077:
        raise PermissionError(
            f"{path} is not a folder that only you can open. Remove it, or set XDG_RUNTIME_DIR "
            "to a folder of your own."
        )
    return path


def file(path: Path) -> Path:
    """Creates it if need be, for this user alone."""
    path.touch(0o600)
    return path
