"""Reads the annotation files of grounding data sets. An entry's fields tell its format."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field, StringConstraints, ValidationError

from trueaim.protocol.actions import explain
from trueaim.protocol.arguments import AnyCase, Numeric

Outline = tuple[tuple[float, float], ...]
Number = Annotated[float, Field(allow_inf_nan=False, ge=-100_000, le=100_000), Numeric]
Box = Annotated[list[Number], Field(min_length=4, max_length=4)]
Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=10_000)]
Label = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True, max_length=100)]
Side = Annotated[int, Field(ge=1, le=100_000)]
Size = tuple[Side, Side]


@dataclass(frozen=True)
class Entry:
    image: str
    instruction: str
    outline: Outline
    """The target's corners. It is empty if the right answer is not to click."""
    image_size: Size | None
    group: str | None
    in_thousandths: bool = False

    def in_pixels(self, size: Size) -> "Entry":
        across, down = (side / 1000 if self.in_thousandths else 1 for side in size)
        outline = tuple((round(x * across, 3), round(y * down, 3)) for x, y in self.outline)
        return replace(self, outline=outline, in_thousandths=False)


class ScreenSpot(BaseModel):
    img_filename: Words
    instruction: Words
    bbox: Box
    data_type: Label

    def entry(self) -> Entry:
        return Entry(self.img_filename, self.instruction, _sized(*self.bbox), None, self.data_type)


class ScreenSpotPro(BaseModel):
    img_filename: Words
    instruction: Words
    bbox: Box
    img_size: Size | None = None
    ui_type: Label | None = None

    def entry(self) -> Entry:
        outline = _between(*self.bbox)
        return Entry(self.img_filename, self.instruction, outline, self.img_size, self.ui_type)


class OSWorldG(BaseModel):
    image_path: Words
    instruction: Words
    box_type: Annotated[Literal["bbox", "polygon", "refusal"], AnyCase]
    box_coordinates: list[Number] | None = None
    image_size: Size | None = None

    def entry(self) -> Entry:
        numbers = self.box_coordinates or []
        outline: Outline
        if self.box_type == "refusal":
            outline = ()
        elif self.box_type == "bbox" and len(numbers) == 4:
            outline = _sized(*numbers)
        elif self.box_type == "polygon" and len(numbers) >= 6 and len(numbers) % 2 == 0:
            outline = tuple(zip(numbers[::2], numbers[1::2], strict=True))
        else:
            raise ValueError(f"box_coordinates: {len(numbers)} numbers make no {self.box_type}.")
        return Entry(self.image_path, self.instruction, outline, self.image_size, self.box_type)


def _question(turns: Any) -> Any:
    """The other turn holds the answer, which must go no further."""
    for turn in turns if isinstance(turns, list) else ():
        if isinstance(turn, dict) and str(turn.get("from")).strip().lower() == "human":
            return turn.get("value")
    raise ValueError('needs a turn with "from": "human"')


class EditorTargets(BaseModel):
    image: Words
    conversations: Annotated[Words, BeforeValidator(_question)]
    bbox: Box
    image_size: Size | None = None
    label_type: Label | None = None

    def entry(self) -> Entry:
        if max(self.bbox) > 1000:
            raise ValueError("bbox: this format counts in thousandths of the image, up to 1000.")
        outline, size, label = _between(*self.bbox), self.image_size, self.label_type
        return Entry(self.image, self.conversations, outline, size, label, in_thousandths=True)


FORMATS: dict[str, type[ScreenSpot | ScreenSpotPro | OSWorldG | EditorTargets]] = {
    "conversations": EditorTargets,
    "box_type": OSWorldG,
    "data_type": ScreenSpot,
    "img_size": ScreenSpotPro,
    "ui_type": ScreenSpotPro,
}
"""By a field that only that format has. Their boxes look alike but differ, so none is guessed."""


def read(file: Path) -> list[tuple[str, Entry | ValueError]]:
    """Each entry or what is wrong with it, after its place in the file.

    Raises `ValueError` if the file holds no annotations at all.
    """
    try:
        text = file.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise ValueError(f"cannot be read as text ({error}). Save it as UTF-8.") from None
    if file.suffix.lower() == ".jsonl":
        lines = enumerate(text.split("\n"), 1)
        found = [(f"line {n}", _tried(_line, line)) for n, line in lines if line.strip()]
    elif isinstance(records := _parse(text), list):
        found = [(f"entry {n}", _tried(_entry, each)) for n, each in enumerate(records, 1)]
    else:
        raise ValueError("is not a list of entries.")
    if found and all(isinstance(entry, _NoFormat) for _, entry in found):
        raise ValueError("{}: {}".format(*found[0]))
    return found


class _NoFormat(ValueError):
    """It is no entry of any data set that we know, sound or not."""


def _tried(reader: Callable[[Any], Entry], given: Any) -> Entry | ValueError:
    try:
        return reader(given)
    except ValueError as error:
        return error


def _line(text: str) -> Entry:
    return _entry(_parse(text))


def _parse(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        problem = f"{error.msg} in line {error.lineno}" if "\n" in text else error.msg
    except (ValueError, RecursionError):
        problem = "a number is too long, or the nesting too deep"
    shapes = "A .json file holds one list of entries, and a .jsonl file one entry on each line."
    raise _NoFormat(f"not JSON ({problem}). {shapes}")


def _entry(fields: Any) -> Entry:
    if not isinstance(fields, dict):
        raise _NoFormat("an entry must be a JSON object.")
    formats = {model for field, model in FORMATS.items() if field in fields}
    if len(formats) != 1:
        raise _NoFormat(
            "cannot tell the format. It needs just one of data_type (ScreenSpot), img_size "
            "(ScreenSpot-Pro), box_type (OSWorld-G) and conversations (editor targets)."
        )
    model = formats.pop()
    try:
        return model.model_validate(fields).entry()
    except ValidationError as error:
        raise ValueError(explain(error, model)) from None


def _sized(x: float, y: float, width: float, height: float) -> Outline:
    if width < 0 or height < 0:
        raise ValueError("the box has a negative size. This format gives x, y, width, height.")
    return _between(x, y, x + width, y + height)


def _between(left: float, top: float, right: float, bottom: float) -> Outline:
    if right < left or bottom < top:
        raise ValueError("the box ends before it starts. This format gives x1, y1, x2, y2.")
    return (left, top), (right, top), (right, bottom), (left, bottom)
