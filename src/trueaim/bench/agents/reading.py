"""Finds a phrase in an image with RapidOCR."""

import io
import os
import threading
from difflib import SequenceMatcher
from functools import cache, lru_cache
from typing import Any, NamedTuple

from PIL import Image

from trueaim.aim.frames import Frame
from trueaim.aim.geometry import Point

SETTINGS = {
    "Global.log_level": "error",
    "Global.use_cls": False,
    "Global.max_side_len": 3200,
    # A doubtful reading is still the best guess that there is.
    "Global.text_score": 0.0,
    # Neither enlarge a small image nor pad a short line: both only cost time.
    "Det.limit_side_len": 32,
    "Rec.rec_img_shape": [3, 48, 48],
    "Rec.rec_batch_num": 1,
    # One thread gives the same sums every time. Workers bring the parallelism.
    "EngineConfig.onnxruntime.intra_op_num_threads": 1,
    "EngineConfig.onnxruntime.inter_op_num_threads": 1,
}
_loading = threading.Lock()


class Letter(NamedTuple):
    text: str
    centre: Point


class Match(NamedTuple):
    likeness: float
    """From 0 to 1, where 1 is letter for letter."""
    point: Point


def find(frame: Frame, phrase: str) -> list[Match]:
    """The stretch of each line that is most like `phrase`, the best first."""
    wanted = "".join(phrase.casefold().split())
    # Small print is read a little better when enlarged, which is all the help that one look gets.
    lines = _read(frame.png, 2 if frame.kind == "screenshot" else 1)
    matches = [_best_stretch(line, wanted) for line in lines if line]
    return sorted(matches, key=lambda match: -match.likeness)


def _best_stretch(line: list[Letter], wanted: str) -> Match:
    def judge(start: int) -> Match:
        stretch = line[start : start + len(wanted)]
        likeness = SequenceMatcher(None, "".join(letter.text for letter in stretch), wanted).ratio()
        return Match(likeness, stretch[len(stretch) // 2].centre)

    return max(map(judge, range(max(1, len(line) - len(wanted) + 1))))


@lru_cache(maxsize=64)
def _read(png: bytes, factor: int) -> list[list[Letter]]:
    """Lines of letters. The modes of one case see many of the same images, hence the cache."""
    with _loading:
        engine = _engine()
    image = Image.open(io.BytesIO(png)).convert("RGB")
    image = image.resize((image.width * factor, image.height * factor), Image.Resampling.BICUBIC)
    result = engine(image, return_word_box=True, return_single_char_box=True)
    lines = result.word_results if getattr(result, "txts", None) else ()
    return [
        [Letter(text.casefold(), _middle(box, factor)) for text, _, box in line if text.strip()]
        for line in lines
    ]


def _middle(corners: list[list[int]], factor: int) -> Point:
    return Point(*(int(sum(axis)) // (len(axis) * factor) for axis in zip(*corners, strict=True)))


@cache
def _engine() -> Any:
    # Unless told so before it loads, ONNX Runtime reports its use to Microsoft.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from rapidocr import RapidOCR

    return RapidOCR(params=SETTINGS)
