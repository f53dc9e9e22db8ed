"""Cases from a data set of still images. The first press is the answer."""

import math
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path, PureWindowsPath
from random import Random

import cv2
import numpy as np
from PIL import Image

from trueaim.aim.geometry import Point, Rect
from trueaim.bench import annotations
from trueaim.bench.annotations import Entry, Outline, Size
from trueaim.bench.memory import open_engine
from trueaim.bench.stage import Case, Score, Stage
from trueaim.errors import BadInput
from trueaim.trace.paths import or_refuse


class Still:
    def __init__(self, path: Path, outline: Outline) -> None:
        with Image.open(path) as image:
            self.image = image.convert("RGB")
        self._outline = outline
        self._pressed: Point | None = None

    def press(self, point: Point) -> None:
        self._pressed = self._pressed or point

    def score(self) -> Score:
        if self._pressed is None:
            return Score(not self._outline, 0)
        corners = np.array(self._outline, np.float32)
        # Every set counts a point on the edge as inside.
        hit = bool(self._outline) and cv2.pointPolygonTest(corners, self._pressed, False) >= 0
        return Score(hit, int(not hit))


def cases(path: Path, seed: int, count: int) -> list[Case]:
    """A seeded sample. Every entry is checked first, so that a bad one costs nothing."""
    found: list[Case] = []
    with or_refuse(f"scenes: cannot read {path}", "Use range, miniwob or a folder."):
        files = _annotation_files(path.expanduser().absolute())
    for file in files:
        # Listed once: beside the annotations there may be thousands of images.
        locate = cache(partial(_locate, file.parent, sorted(file.parent.glob("*/"))))
        for place, entry in annotations.read(file):
            try:
                image, size = locate(entry.image)
                _check(entry := entry.in_pixels(size), size)
            except ValueError as error:
                raise BadInput(f"{place}: {error}") from None
            # With its content in its id, an entry that has been edited is attempted again.
            name = f"{len(found):04}-{zlib.crc32(ascii(entry).encode()):08x}"
            groups = (entry.group,) if entry.group else ()
            found.append(Case(name, _size(entry.outline), groups, partial(_stage, image, entry)))
    if not found:
        raise BadInput(f"scenes: {path} has no entries in .json or .jsonl files.")
    Random(seed).shuffle(found)
    return found[:count]


@contextmanager
def _stage(image: Path, entry: Entry) -> Iterator[Stage]:
    still, target = Still(image, entry.outline), None
    if entry.outline:
        left, top, right, bottom = _bounds(entry.outline)
        target = Rect.between(math.ceil(left), math.ceil(top), int(right) + 1, int(bottom) + 1)
    yield Stage(entry.instruction, partial(open_engine, still), still.score, target, reacts=False)


def _annotation_files(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise BadInput(f"scenes: there is no {path}. Use range, miniwob or a folder.")
    folder = path / "annotations" if (path / "annotations").is_dir() else path
    files = (file for file in folder.iterdir() if file.suffix.lower() in (".json", ".jsonl"))
    return sorted(file for file in files if not file.name.startswith("."))


def _locate(home: Path, subfolders: list[Path], name: str) -> tuple[Path, Size]:
    """Beside the annotations, in a folder there, or in `images` next to their folder."""
    relative = PureWindowsPath(name)  # It takes either kind of slash.
    # The image may be sent to a model, so a data set must not be able to name just any file.
    if relative.anchor or ".." in relative.parts:
        raise ValueError(f"the image {name!r} must be named by a path inside the data set.")
    try:
        for folders in ([home], subfolders, [home.parent / "images"]):
            found = [path for f in folders if (path := f.joinpath(*relative.parts)).is_file()]
            if len(found) > 1:
                raise ValueError(f"the image could be {found[0]} or {found[1]}. Remove one.")
            if found:
                with Image.open(found[0]) as image:
                    return found[0], image.size
    except (OSError, Image.DecompressionBombError) as error:
        raise ValueError(f"cannot read the image {name!r}: {error}") from None
    raise ValueError(f"the image {name!r} is not in {home} or an image folder there.")


def _check(entry: Entry, size: Size) -> None:
    actual = "{}x{}".format(*size)
    if entry.image_size and entry.image_size != size:
        raise ValueError("the image is {}, not {}x{} as stated.".format(actual, *entry.image_size))
    if not entry.outline:
        return
    left, top, right, bottom = _bounds(entry.outline)
    if max(right, bottom) <= 2 and (right % 1 or bottom % 1):
        raise ValueError("the box looks like fractions of the image. Give it in pixels.")
    if right < 0 or bottom < 0 or left >= size[0] or top >= size[1]:
        raise ValueError(f"the box lies outside the image, which is {actual}.")


def _bounds(outline: Outline) -> tuple[float, float, float, float]:
    xs, ys = zip(*outline, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _size(outline: Outline) -> int | None:
    if not outline:
        return None
    left, top, right, bottom = _bounds(outline)
    return max(1, round(min(right - left, bottom - top)))
