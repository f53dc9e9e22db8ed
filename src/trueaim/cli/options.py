"""Command-line options from the fields of a model, which also checks their values.

argparse can be driven from those fields, and costs the MCP server's launch nothing.
"""

import argparse
from typing import Any, Literal, TypeAlias, get_args, get_origin

from pydantic import BaseModel

from trueaim.targets import Options, check_options

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_fields(parser: argparse.ArgumentParser, model: type[BaseModel]) -> None:
    for name, field in model.model_fields.items():
        kind: dict[str, Any] = {}
        if field.annotation is bool:
            kind["action"] = "store_true"
        elif get_origin(field.annotation) is list:
            kind["action"] = "append"
        elif get_origin(field.annotation) is Literal:
            kind["metavar"] = "|".join(get_args(field.annotation))
        flag = "--" + name.replace("_", "-")
        parser.add_argument(flag, default=argparse.SUPPRESS, help=field.description, **kind)


def given(arguments: argparse.Namespace, model: type[BaseModel]) -> dict[str, Any]:
    return {name: value for name, value in vars(arguments).items() if name in model.model_fields}


def add_options(parser: argparse.ArgumentParser) -> None:
    add_fields(parser, Options)


def read_options(arguments: argparse.Namespace) -> Options:
    return check_options(given(arguments, Options))
