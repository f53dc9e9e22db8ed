"""What the user allows. Only `policy` acts on it."""

from typing import Literal

from pydantic import Field

from trueaim.loop.messages import Message


class Rules(Message):
    read_only: bool = Field(False, description="send no input; change no window or clipboard")
    confirm: Literal["none", "keyboard", "input"] = Field(
        "none", description="a person approves each use of the keyboard, or all input"
    )
