"""One conversation with a model, in each API that the reference agent speaks."""

import importlib
import os
import re
from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass
from typing import ClassVar, Literal

from trueaim.errors import BadInput, FixedReason, Reason
from trueaim.loop.desktop import Ask, Desktop

KEY = "TRUEAIM_API_KEY"
_OPENAI_NATIVE = re.compile(r"gpt-(5\.([4-9]|\d\d)|[6-9])")


class ModelError(FixedReason):
    """The model's API failed, after the SDK's own retries."""

    reason = Reason.MODEL_ERROR


@dataclass(frozen=True)
class Setup:
    task: str
    desktop: Desktop
    model: str
    base_url: str | None
    actions: Collection[str] | None
    confirm: Ask | None

    @property
    def api_key(self) -> str | None:
        """None leaves it to the SDK. A vendor's key is never sent to another server."""
        return (os.environ.get(KEY) or "none") if self.base_url else None


@dataclass(frozen=True)
class Turn:
    text: str
    state: Literal["acting", "finished", "cut short"]

    @classmethod
    def of(cls, text: str | None, *, calls: object, whole: bool) -> "Turn":
        """The calls of a reply that was cut short are never run: they may be incomplete."""
        return cls(text or "", "cut short" if not whole else "acting" if calls else "finished")


class Conversation(ABC):
    key: ClassVar[str]
    """The variable that the SDK reads its key from."""

    @abstractmethod
    def __init__(self, setup: Setup) -> None:
        """Makes the first message, from the task and a screenshot."""

    @abstractmethod
    def ask(self) -> Turn:
        """Sends the conversation so far, and keeps the reply. Only this touches the API."""

    @abstractmethod
    def act(self) -> None:
        """Runs that reply's calls, and keeps their results."""


def choose(model: str) -> tuple[type[Conversation], str]:
    """The API for a name such as `claude-opus-5-6` or `openai:qwen3-vl`, and the bare name."""
    api, _, name = model.partition(":")
    if api not in ("anthropic", "openai", "gemini", "chat"):
        family = model.partition("-")[0]
        api, name = {"claude": "anthropic", "gemini": "gemini"}.get(family, "openai"), model
    if not name.strip():
        raise BadInput("model: give a name, such as claude-opus-5-6.")
    if api == "openai" and not _OPENAI_NATIVE.match(name):
        api = "chat"
    return importlib.import_module(f"{__name__}.{api}").Talk, name
