"""Loops in other processes: `trueaim quit`, and the two commands that we start ourselves."""

import argparse
import json
import os
import sys
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from trueaim.cli.endings import on_ending
from trueaim.cli.hands import Hands
from trueaim.cli.options import Commands
from trueaim.cli.verbs import obey
from trueaim.errors import BadInput
from trueaim.protocol.messages import Entrance
from trueaim.targets import check_options, open_entrance

IDLE_SECS = 600


def register(commands: Commands) -> None:
    about = "end the background loops behind screenshot, click and the other verbs"
    commands.add_parser("quit", help=about).set_defaults(run=_quit)
    # With no help text, these two are not listed.
    commands.add_parser("pipe").set_defaults(run=_pipe)
    loop = commands.add_parser("loop")
    loop.add_argument("place", type=Path)
    loop.add_argument("options", type=json.loads)
    loop.set_defaults(run=_loop)


def _open(options: dict[str, Any]) -> Entrance:
    return open_entrance(check_options(options))


def _quit(_: argparse.Namespace) -> None:
    from trueaim.remote.background import quit_all

    print(f"Background loops ended: {quit_all()}.")


def _pipe(_: argparse.Namespace) -> None:
    from trueaim.remote.far_side import serve_stdio

    on_ending(_unwind)
    serve_stdio(_open)


def _loop(arguments: argparse.Namespace) -> None:
    from trueaim.remote.address import LoopAddress
    from trueaim.remote.listener import listen

    on_ending(_unwind)
    place, idle_secs = LoopAddress(arguments.place), _idle_secs()
    with closing(_open(arguments.options)) as entrance:
        listen(place, partial(obey, entrance, arguments.options, place.used, Hands()), idle_secs)


def _unwind(number: int, _: object) -> NoReturn:
    sys.exit(128 + number)


def _idle_secs() -> float:
    given = os.environ.get("TRUEAIM_IDLE_SECONDS") or str(IDLE_SECS)
    if not given.isdecimal() or not 1 <= int(given) <= 86_400:
        raise BadInput("TRUEAIM_IDLE_SECONDS must be a whole number from 1 to 86400.")
    return int(given)
