"""Flat JSON schemas for the actions, in the subset that every host and vendor accepts."""

from typing import Any

from trueaim.protocol.actions import Action

_KEPT = ("type", "enum", "items", "minimum", "maximum", "description", "default")


def description(action: type[Action]) -> str:
    return " ".join((action.__doc__ or "").split())


def schema(action: type[Action]) -> dict[str, Any]:
    full = action.model_json_schema()
    properties = {
        name: _flat(field)
        for name, field in full["properties"].items()
        if name not in action.unlisted
    }
    required = full.get("required", [])
    if "frame" in properties:
        # A call may leave it out, but a model that always names its frame cannot mix them up.
        properties["frame"]["description"] = "Id of the image that you read the coordinates from"
        required = [*required, "frame"]
    return {"type": "object", "properties": properties, "required": required}


def _flat(field: dict[str, Any]) -> dict[str, Any]:
    field = field.get("anyOf", [{}])[0] | field
    return {key: field[key] for key in _KEPT if field.get(key) not in (None, [])}
