"""Our own code: how to tell that another copy is the same, and how to send it."""

import hashlib
import io
from base64 import b64encode
from collections.abc import Iterator
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[1]

# One line with no single quotes, so that any login shell passes it on unchanged.
UNPACK = (
    "import base64,io,os,runpy,sys,tempfile,zipfile;"
    "sent=zipfile.ZipFile(io.BytesIO(base64.b64decode(sys.stdin.buffer.readline())));"
    'folder=tempfile.TemporaryDirectory(prefix="trueaim-sent-");'
    "sent.extractall(folder.name);"
    "sys.path.insert(0,folder.name);"
    'os.environ["PYTHONPATH"]=folder.name;'
    'runpy.run_module("trueaim",run_name="__main__")'
)
"""Runs the `archive` that it reads. Python removes the folder as it exits."""


@cache
def fingerprint() -> str:
    """Checkouts share a version number, so the source itself is compared."""
    digest = hashlib.sha256()
    for name, path in _files():
        if name.endswith(".py"):
            digest.update(name.encode() + path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]


def archive() -> bytes:
    import zipfile

    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as zipped:
        for name, path in _files():
            zipped.write(path, name)
    return b64encode(packed.getvalue())


def requirements() -> list[str]:
    """Our dependencies, with their platform markers left for the far side to judge."""
    from importlib.metadata import requires

    return [line for line in requires("trueaim") or [] if "extra ==" not in line]


def _files() -> Iterator[tuple[str, Path]]:
    found = {path.relative_to(ROOT.parent).as_posix(): path for path in ROOT.rglob("*.*")}
    for name in sorted(found):
        if "__pycache__" not in name and "/." not in name and found[name].is_file():
            yield name, found[name]
