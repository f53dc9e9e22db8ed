"""Keeps a long conversation small by dropping its older images."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from pydantic import BaseModel

from trueaim.errors import BadInput

T = TypeVar("T")

REMOVED = "[An earlier image was removed.]"
_ONE_PIXEL = (
    "data:image/png;base64,"
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="
)
_RESPONSES = ("function_response", "functionResponse")
_NESTS = ("content", "output", "parts", *_RESPONSES)


def keep_latest_images(
    history: Sequence[T], keep: int = 8, *, despite_thinking: bool = False
) -> list[T]:
    """Returns a copy of `history` in which only the last `keep` images remain.

    It takes the messages of Anthropic, Chat Completions, Responses, Gemini and LangChain. Nothing
    before one of Claude's thinking blocks is touched, since an edit there invalidates the block.
    With `despite_thinking` it is, and the request must ask the API to drop such blocks: set
    `thinking.block_binding.prefix_mismatch_behavior` to `drop_block`.
    """
    if keep < 0:
        raise BadInput("keep: give 0 or more.")
    pruned: list[T] = _Pruner(keep, despite_thinking).walk(list(history))
    return pruned


class _Pruner:
    """Walks from the newest to the oldest, copying only what it changes."""

    def __init__(self, keep: int, despite_thinking: bool) -> None:
        self._room, self._sealed = keep, False
        self._seals = () if despite_thinking else ("thinking", "redacted_thinking")

    def walk(self, node: Any, in_response: bool = False) -> Any:
        if isinstance(node, list | tuple):
            items = [self.walk(item, in_response) for item in reversed(node)][::-1]
            same = all(new is old for new, old in zip(items, node, strict=True))
            return node if same else [item for item in items if item is not None]
        self._sealed |= _get(node, "type") in self._seals
        if self._sealed:
            return node
        if changes := _without_image(node):
            self._room -= 1
            if self._room >= 0:
                return node
            # The parts of a Gemini function response cannot be text.
            return None if in_response else changes
        for key in _NESTS:
            old = _get(node, key)
            if old and (new := self.walk(old, in_response or key in _RESPONSES)) is not old:
                is_model = isinstance(node, BaseModel)
                node = node.model_copy(update={key: new}) if is_model else {**node, key: new}
        return node


def _without_image(node: Any) -> Any:
    """What stands in for an image, or None if this is not one."""
    kind, blob = _get(node, "type"), _get(node, "inline_data") or _get(node, "inlineData")
    if kind in ("image", "image_url"):
        cache = _get(node, "cache_control")
        return {"type": "text", "text": REMOVED} | ({"cache_control": cache} if cache else {})
    if kind == "input_image":
        return {"type": "input_text", "text": REMOVED}
    if kind == "computer_screenshot":
        # This reply must hold an image.
        return {"type": kind, "image_url": _ONE_PIXEL}
    if str(_get(blob, "mime_type") or _get(blob, "mimeType")).startswith("image/"):
        if isinstance(node, BaseModel):
            return type(node).model_construct(text=REMOVED)
        return {"text": REMOVED}
    return None


def _get(node: Any, key: str) -> Any:
    if isinstance(node, Mapping):
        return node.get(key)
    return getattr(node, key, None) if isinstance(node, BaseModel) else None
