"""What a change can be found to be, and why."""

from typing import Literal, NamedTuple

Label = Literal["effect", "ambient", "hover", "unknown"]


class Finding(NamedTuple):
    label: Label
    why: str


EFFECT = Finding("effect", "nothing else explains it")
BRIEF = Finding("effect", "it showed for a moment")
BLUR = Finding("effect", "a field lost its focus ring")
STAYED = Finding("effect", "it did not follow the pointer")
FOLLOWED = Finding("hover", "it went when the pointer left")
TOOLTIP_CLOSED = Finding("hover", "a tooltip closed")
LIKE_A_TOOLTIP = Finding("hover", "it came when and where a tooltip would")
AFTER_A_MOVE = Finding("hover", "it followed a later move of the pointer")
MAYBE_HOVER = Finding("unknown", "it may be a hover effect")
MAYBE_CLOCK = Finding("unknown", "it may be a clock or an animation")
MAYBE_TRAILING = Finding("unknown", "it may be the last action catching up")
WENT_ON = Finding("ambient", "it went on by itself")
FAINT = Finding("ambient", "it is no more than repainting")
