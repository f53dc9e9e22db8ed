"""RapidOCR's own models, which come in its package, run on ONNX Runtime.

RapidOCR's pipeline is left out: it takes most of a second to import, may download a model, and
gives one score for a line, where a label needs one for each letter.
"""

import ctypes
import os
import re
import sys
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

from trueaim.aim import ink
from trueaim.aim.geometry import Rect
from trueaim.aim.pixels import Pixels
from trueaim.errors import Unsupported

ICON = re.compile(r"[^A-WYZa-z0-9] (?=[A-Za-z])")
"""What the model makes of an icon before Latin words: a sign, a cross or a Chinese character."""
LINE_HEIGHT = 48
LONGEST_LINE = 12_000
DETECTOR_EDGE, DETECTOR_STEP, DETECTOR_THRESHOLD = 1280, 32, 0.3


class Reading(NamedTuple):
    text: str
    certainty: float
    """That of the least certain letter, from 0 to 1."""


def recognise(line: Pixels, stretch: float = 1.0) -> Reading:
    """Reads one line of grey pixels."""
    session, alphabet = _recogniser()
    width = round(stretch * line.shape[1] * LINE_HEIGHT / line.shape[0])
    size = min(LONGEST_LINE, max(16, width)), LINE_HEIGHT
    blur = cv2.INTER_AREA if line.shape[0] > LINE_HEIGHT else cv2.INTER_CUBIC
    odds = _run(session, cv2.resize(line, size, interpolation=blur))[0]
    best, read = odds.argmax(axis=1), list[tuple[str, float]]()
    # The model gives a letter, or a blank, for each narrow slice. Equal neighbours are one letter.
    for run in np.split(np.arange(len(best)), np.flatnonzero(np.diff(best)) + 1):
        if letter := alphabet[best[run[0]]]:
            read.append((letter, float(_either_case(odds[run], letter).max())))
    text = " ".join("".join(letter for letter, _ in read).split())
    read = read[1:] if ICON.match(text) else read
    # Among words a sign has many forms, and counts for little.
    counted = [odd for letter, odd in read if letter.isalnum() or len(read) <= 3]
    return Reading(text, min([*counted, _nothing_dropped(odds, best)]))


def _nothing_dropped(odds: Pixels, best: Pixels) -> float:
    """The certainty that no letter was passed over: that of the least certain blank, where the
    runner-up is neither a space nor the letter beside it."""
    others, beside = odds[:, 1:-1].argmax(axis=1) + 1, np.pad(best, 1)
    blanks = np.flatnonzero((best == 0) & (others != beside[:-2]) & (others != beside[2:]))
    letters = [n for n in blanks.tolist() if _recogniser()[1][others[n]].isalnum()]
    return 1 - float(odds[letters, others[letters]].max(initial=0))


def as_a_sign(line: Pixels) -> Reading | None:
    """Alone, / looks like 1 and = like a Chinese character. Between two letters they do not."""
    paper = int(line[0, 0])
    shade = line.min() if paper - int(line.min()) > int(line.max()) - paper else line.max()
    letter = np.full((LINE_HEIGHT, 34), paper, np.uint8)
    letter[10:38, 7:11] = letter[10:38, 23:27] = letter[22:25, 7:27] = shade
    size = round(line.shape[1] * LINE_HEIGHT / len(line)), LINE_HEIGHT
    read = recognise(np.hstack([letter, cv2.resize(line, size), letter]))
    sign = re.fullmatch(r"H ?([-+*/=()%]) ?H", read.text)
    return Reading(sign[1], read.certainty) if sign else None


def _either_case(odds: Pixels, letter: str) -> Pixels:
    """Labels match in any case, and many letters differ only in size."""
    numbers = _numbers()
    forms = {letter, letter.lower(), letter.upper()} | (set("Il") if letter in "Il" else set())
    total: Pixels = odds[:, [numbers[form] for form in forms if form in numbers]].sum(axis=1)
    return total


def detect(grey: Pixels) -> list[Rect]:
    """Lines of text, also where they are large or lie over a picture."""
    shrink = min(1.0, DETECTOR_EDGE / max(grey.shape))
    height, width = (max(1, round(n * shrink / DETECTOR_STEP)) * DETECTOR_STEP for n in grey.shape)
    small = cv2.resize(grey, (width, height), interpolation=cv2.INTER_AREA)
    cores = (_run(_model("det"), small)[0, 0] > DETECTOR_THRESHOLD).view(np.uint8)
    across, down = grey.shape[1] / width, grey.shape[0] / height
    # It marks each line's core, which is about half as tall as the line.
    lines = (core.grow(round(0.4 * core.height)) for core in ink.pieces(cores) if core.area > 15)
    whole = Rect(0, 0, *grey.shape[::-1])
    return [
        Rect(round(x * across), round(y * down), round(w * across), round(h * down)).clip(whole)
        for x, y, w, h in lines
    ]


def _run(session: Any, grey: Pixels) -> Pixels:
    levels = grey.astype(np.float32) / np.float32(127.5) - 1
    answer: Pixels = session.run(None, {"x": np.stack([levels] * 3)[None]})[0]
    return answer


@cache
def _recogniser() -> tuple[Any, list[str]]:
    session = _model("rec")
    letters = session.get_modelmeta().custom_metadata_map["character"].splitlines()
    return session, ["", *letters, " "]


@cache
def _numbers() -> dict[str, int]:
    return {letter: number for number, letter in enumerate(_recogniser()[1])}


@cache
def _model(task: str) -> Any:
    package = find_spec("rapidocr")
    folder = Path(package.origin).parent if package and package.origin else None
    if not (found := sorted(folder.glob(f"models/*_{task}_*.onnx")) if folder else []):
        raise Unsupported("Text cannot be read, as RapidOCR is not installed. Use coordinates.")
    # Unless told so before it loads, ONNX Runtime reports its use to Microsoft.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    # Lines are small, so each gets one thread. Memory is freed after each picture.
    options.intra_op_num_threads = 1 if task == "rec" else 2
    options.enable_cpu_mem_arena = False
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(found[0], options, providers=["CPUExecutionProvider"])


def load() -> None:
    _numbers()


def give_back_memory() -> None:
    """A run of the models frees some hundreds of megabytes, which glibc keeps unless asked."""
    if sys.platform == "linux":
        with suppress(AttributeError):  # Only glibc has this call.
            ctypes.CDLL(None).malloc_trim(0)
