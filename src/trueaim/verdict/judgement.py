"""A verdict, with the evidence for it."""

from dataclasses import dataclass, field
from typing import Literal

from trueaim.aim.geometry import Rect
from trueaim.aim.pixels import Screen


@dataclass(frozen=True)
class Judgement:
    verdict: Literal["changed", "unchanged", "uncertain"]
    before: Screen
    after: Screen
    effects: list[Rect] = field(default_factory=list)
    ignored: list[Rect] = field(default_factory=list)
    remark: str = ""
