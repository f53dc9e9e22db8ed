"""What a trace may keep of a step's words. Whatever is not known to be harmless is withheld."""

import re
from collections.abc import Mapping
from typing import Any

from trueaim.loop.actions import ACTIONS
from trueaim.loop.engine import Step
from trueaim.trace.records import FARTHEST, Value, Withheld

CHOICES = {"button", "direction", "frame", "modifiers", "show", "state", "target", "until"}
"""Arguments whose words steer an action, and are never entered anywhere."""
COORDINATES = {"x", "y", "width", "height", "start_x", "start_y", "end_x", "end_y"}
OWN_WORDS = {
    *("screenshot", "zoom", "wait", "move", "click", "drag", "scroll", "button"),
    *("type", "press", "key"),
}
"""Actions that answer in our words. The others return what the clipboard or the screen holds."""
LONGEST_TEXT = 4000

_QUOTED = re.compile(r'["“].*["”]', re.DOTALL)
_HELD = re.compile(r"(?<=Still held: ).*(?=\.)")


def action_name(step: Step) -> str:
    return step.request.action if step.request.action in ACTIONS else "unknown"


def arguments(step: Step) -> dict[str, Value]:
    if step.action is None:
        return _unchecked(step)
    kept: dict[str, Value] = {}
    for name, value in step.action.model_dump(exclude_defaults=True).items():
        if name in CHOICES:
            kept[name] = "+".join(value) if isinstance(value, tuple) else storable(str(value))
        elif name == "keys":
            kept[name] = _keys(value)
        else:
            kept[name] = _withheld(value) if name in ("text", "value") else _number_only(value)
    return kept


def facts(given: Mapping[str, Any]) -> dict[str, Value]:
    return {name: _number_only(value) for name, value in given.items()}


def text(step: Step) -> str | Withheld:
    said = step.result.text
    if step.action is None:
        # The complaint names each unknown argument, and a name can be anything.
        for name in list(step.request.arguments)[:100]:
            if name not in _fields(step):
                said = said.replace(f"{name[:40]}: unknown", "unknown")
    elif step.request.action not in OWN_WORDS and not step.result.refusal:
        return _withheld(said)
    said = _HELD.sub(lambda held: re.sub(r"(?<!\S)(\S|space)(?=, |$)", "•", held[0]), said)
    return unquoted(said)


def unquoted(said: str) -> str:
    """Results put words from the screen in quotes, and a title may repeat what was typed."""
    return storable(_QUOTED.sub('"…"', said))


def storable(words: str) -> str:
    """Cut to a sane length, and without the lone surrogates that UTF-8 cannot hold."""
    return words[:LONGEST_TEXT].encode(errors="replace").decode()


def _unchecked(step: Step) -> dict[str, Value]:
    """Arguments that were refused may be anything, such as a password sent to the wrong tool."""
    kept: dict[str, Value] = {}
    for name, value in step.request.arguments.items():
        if name in _fields(step) and value is not None:
            kept[name] = _number_only(value) if name in COORDINATES else _withheld(value)
    return kept


def _fields(step: Step) -> Mapping[str, Any]:
    action = ACTIONS.get(step.request.action)
    return action.model_fields if action else {}


def _keys(chord: str) -> Value:
    """A shortcut is kept. Keys that would type characters are text, with or without Alt."""
    names = re.findall(r"(\+|[^+]+)(?:\+|$)", chord)
    characters = sum(len(name) == 1 or name == "space" for name in names)
    shortcut = {"ctrl", "meta"} & set(names) and "altgr" not in names
    return Withheld(length=characters) if characters and not shortcut else chord


def _number_only(value: Any) -> Value:
    is_number = isinstance(value, int | float) and abs(value) <= FARTHEST**2
    return value if is_number else _withheld(value)


def _withheld(value: Any) -> Withheld:
    return Withheld(length=len(value) if isinstance(value, str | list | tuple | dict) else 1)
