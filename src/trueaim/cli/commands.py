"""The whole parser. Its modules `register` commands; heavy imports wait for their `run`."""

import argparse
import gc
import sys

from trueaim import __version__
from trueaim.cli import bench, demo, doctor, elsewhere, halting, report, serve, verbs
from trueaim.cli import run as agent
from trueaim.errors import Reason, Refused


def run(words: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="trueaim",
        description="Lets any vision model click small targets exactly, and know if it worked.",
    )
    parser.add_argument("--version", action="version", version=f"trueaim {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for module in (serve, demo, doctor, agent, report, bench, halting, verbs, elsewhere):
        module.register(commands)
    arguments, unknown = parser.parse_known_args(words, argparse.Namespace(words=words))
    # A verb's loop refuses these itself, so that the commands sent with it are stopped too.
    if unknown and "verb" not in arguments:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    # All this lives until the exit, where a search of it for garbage costs 18 ms.
    gc.freeze()
    try:
        return int(arguments.run(arguments) or 0)
    except Refused as refusal:
        print(f"trueaim: {refusal}", file=sys.stderr)
        return 2 if refusal.reason == Reason.BAD_INPUT else 1
