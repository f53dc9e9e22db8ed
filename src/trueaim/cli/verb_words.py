"""From a verb's words to its action's arguments. The parsers are generated from the actions."""

import argparse
import inspect
import json
from collections.abc import Callable
from functools import cache
from typing import Any, Literal, NoReturn, get_args, get_origin

from trueaim.cli.options import Commands, add_options
from trueaim.errors import BadInput
from trueaim.loop.desktop import Desktop
from trueaim.protocol.actions import ACTIONS, Action
from trueaim.protocol.schemas import description
from trueaim.targets import Options

Read = Callable[[str], dict[str, str]]
"""Gives the caller's file of that name as `hex`, or else an `error`."""


class SilentParser(argparse.ArgumentParser):
    """For a loop, which leaves help and usage to the caller's own parser."""

    def error(self, message: str) -> NoReturn:
        raise BadInput(message)

    def print_help(self, file: object = None) -> None:
        self.error("help was asked for")


@cache
def silent_parser() -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = SilentParser()
    add_verbs(parser.add_subparsers(required=True))
    return parser


def add_verbs(commands: Commands, run: Callable[[argparse.Namespace], int] | None = None) -> None:
    for name, action in ACTIONS.items():
        about = description(action)
        summary = about.partition(". ")[0].rstrip(".").replace("%", "%%")
        parser = commands.add_parser(
            name, help=summary[:1].lower() + summary[1:], description=about, allow_abbrev=False
        )
        _add_arguments(parser, action)
        parser.add_argument("--json", action="store_true", help="print the result as JSON")
        add_options(parser)
        parser.set_defaults(run=run, verb=name)


def _bare(action: type[Action]) -> list[str]:
    """The arguments that need no flag: those that the Python method takes by position."""
    parameters = inspect.signature(getattr(Desktop, action.name)).parameters.values()
    in_order = (p.name for p in parameters if p.kind is p.POSITIONAL_OR_KEYWORD)
    return [name for name in in_order if name in action.arguments() and name != "frame"]


def _add_arguments(parser: argparse.ArgumentParser, action: type[Action]) -> None:
    bare = _bare(action)
    for name in bare:
        parser.add_argument(
            f"bare.{name}", nargs="?", metavar=name.upper(), help=f"or as {_flag(action, name)}"
        )
    for name, field in action.arguments().items():
        values = "|".join(_choices(field.annotation)) or name.upper()
        about = (field.description or "").replace("%", "%%")
        parser.add_argument(_flag(action, name), dest=f"flag.{name}", help=about, metavar=values)


def _flag(action: type[Action], name: str) -> str:
    """A name that every command has, such as `--target`, gets the verb in front."""
    taken = name in Options.model_fields or name in ("json", "help")
    return "--" + (f"{action.name}-{name}" if taken else name).replace("_", "-")


def _choices(annotation: Any) -> list[str]:
    if get_origin(annotation) is Literal:
        return [str(choice) for choice in get_args(annotation)]
    return [choice for part in get_args(annotation) for choice in _choices(part)]


def read_arguments(parsed: argparse.Namespace, unknown: list[str], read: Read) -> dict[str, Any]:
    action = ACTIONS[parsed.verb]
    if unknown:
        flags = ", ".join(_flag(action, name) for name in action.arguments())
        raise BadInput(f"Unknown or extra argument (there are: {flags or 'none'}).")
    arguments = {}
    for name, field in action.arguments().items():
        bare, flagged = getattr(parsed, f"bare.{name}", None), getattr(parsed, f"flag.{name}")
        if bare is not None and flagged is not None:
            raise BadInput(f"{name}: given twice, by position and by its flag.")
        value = flagged if bare is None else bare
        if value and get_origin(field.annotation) in (tuple, list):
            value = _read_list(name, value, read)
        arguments[name] = value
    return arguments


def _read_list(name: str, value: str, read: Read) -> Any:
    """JSON. Steps may also come from a file, or from standard input as `-`."""
    try:
        if value.lstrip().startswith(("[", "{")):
            return json.loads(value)
        if name != "steps":
            return value
        if "error" in (file := read(value)):
            raise BadInput(f"{name}: give a JSON list, or its file ({file['error']}).")
        return json.loads(bytes.fromhex(file["hex"]))
    except json.JSONDecodeError as error:
        raise BadInput(f"{name}: this list is not valid JSON, at line {error.lineno}.") from None
    except (ValueError, RecursionError):
        raise BadInput(f"{name}: this list is not valid JSON in UTF-8 or UTF-16.") from None
