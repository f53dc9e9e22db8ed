"""Files and folders that the user names. One that cannot be used is refused, with the reason."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from trueaim.errors import BadInput


@contextmanager
def or_refuse(failure: str, remedy: str) -> Iterator[None]:
    try:
        yield
    # Besides the system's errors, pathlib has one for an unknown `~name` and one for a NUL.
    except (OSError, RuntimeError, ValueError) as error:
        why = getattr(error, "strerror", None) or str(error).rstrip(".")
        raise BadInput(f"{failure} ({why}). {remedy}") from None


def make_folder(path: Path, option: str, mode: int = 0o777) -> Path:
    """Finds out before any work is done whether its results can be saved."""
    with or_refuse(f"{option}: cannot write to {path}", "Name a folder you can write to."):
        # An MCP host starts us with no shell to expand a tilde.
        path = path.expanduser().absolute()
        path.mkdir(mode, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path).close()
    return path
