"""The folder that results go into."""

import tempfile
from pathlib import Path

from trueaim.errors import Refused


def make_folder(path: Path) -> Path:
    """Finds out before any work is done whether results can be saved."""
    path = path.expanduser().absolute()
    try:
        path.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path).close()
    except OSError as error:
        message = f"Cannot write to {path}: {error.strerror}. Choose another folder with --output."
        raise Refused("bad_input", message) from error
    return path
