"""The images that verbs return, as files in the user's private folder."""

import re
from contextlib import suppress
from pathlib import Path

from trueaim.aim.frames import Frame
from trueaim.remote import user_folder

MOST_IMAGES = 50


def forget_images() -> None:
    for image in _images().glob("*"):
        image.unlink(missing_ok=True)


def _images() -> Path:
    return user_folder.folder() / "images"


def save(frame: Frame) -> Path:
    """Writes the image, and removes the oldest beyond `MOST_IMAGES`."""
    images = _images()
    images.mkdir(0o700, exist_ok=True)
    # The id may come from another machine.
    name = re.sub(r"[^a-z0-9]", "_", frame.id[:32])
    path = images / f"{name}.{frame.media_type.removeprefix('image/')}"
    user_folder.file(path).write_bytes(frame.data)
    # Another call may be tidying too.
    with suppress(FileNotFoundError):
        others = sorted(set(images.iterdir()) - {path}, key=lambda p: -p.stat().st_mtime_ns)
        for old in others[MOST_IMAGES - 1 :]:
            old.unlink()
    return path
